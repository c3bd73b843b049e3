#pragma once

#include <QTest>

#include <cmath>
#include <functional>
#include <memory>

namespace thymus::test {

/// Adds a test class to its program, which runs one class by name or all of them.
bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make);
int runTests(int argc, char** argv);

/// The message of the `Error` that `action` throws; empty if it throws none.
QString refusalOf(const std::function<void()>& action);

inline QString failureUnlessContained(const QString& text, const QString& part)
{
    return text.contains(part) ? QString() : QString("no \"%1\" in: %2").arg(part, text);
}

} // namespace thymus::test

#define THYMUS_TEST(Class)                                                                                             \
    const bool registered##Class = thymus::test::registerTest(#Class, [] { return std::make_unique<Class>(); });

#define COMPARE_NEAR(actual, expected, tolerance)                                                                      \
    do {                                                                                                               \
        const double actualValue = (actual);                                                                           \
        const double expectedValue = (expected);                                                                       \
        QVERIFY2(                                                                                                      \
            std::abs(actualValue - expectedValue) <= (tolerance),                                                      \
            qPrintable(QString("got %1, wanted %2").arg(actualValue, 0, 'g', 15).arg(expectedValue, 0, 'g', 15)));     \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString containsFailure = thymus::test::failureUnlessContained(text, part);                              \
        QVERIFY2(containsFailure.isEmpty(), qPrintable(containsFailure));                                              \
    } while (false)
