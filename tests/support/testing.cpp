#include "tests/support/testing.h"

#include "core/base/error.h"

#include <map>

namespace thymus::test {
namespace {

auto& registry()
{
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make)
{
    return registry().emplace(name, std::move(make)).second;
}

int runTests(int argc, char** argv)
{
    qputenv("RC_PARAMS", "seed=1 verbose_progress=0");
    if (argc > 1)
        return QTest::qExec(registry().at(argv[1])().get(), argc - 1, argv + 1) == 0 ? 0 : 1;
    int failures = 0;
    for (const auto& [name, make] : registry())
        failures += QTest::qExec(make().get(), argc, argv);
    return failures == 0 ? 0 : 1;
}

QString refusalOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace thymus::test
