#include "core/base/parameters.h"
#include "tests/support/testing.h"

#include <rapidcheck.h>

namespace thymus::test {

class SpecTest : public QObject {
    Q_OBJECT

private slots:
    void readsNestedKeys()
    {
        const Spec spec = Spec::parse("adaboost:base=tree, base.depth=3,rounds=20");
        QCOMPARE(spec.parameters.at("rounds"), "20");
        QCOMPARE(spec.child("base", "nb").text(), "tree:depth=3");
        QCOMPARE(spec.without("base").text(), "adaboost:rounds=20");
    }

    void anyValueSurvivesItsText()
    {
        QVERIFY(rc::check([](const std::string& first, const std::string& second) {
            const Spec spec{"id", {{"a", first}, {"b", second}}};
            RC_ASSERT(Spec::parse(spec.text()) == spec);
        }));
    }

    void refusesBadSyntax()
    {
        VERIFY_CONTAINS(refusalOf([] { Spec::parse("nb:bins"); }), "key=value");
        VERIFY_CONTAINS(refusalOf([] { Spec::parse("nb:bins=2,bins=3"); }), "twice");
        VERIFY_CONTAINS(refusalOf([] { Spec::parse("nb:file=\"open"); }), "quote");
        VERIFY_CONTAINS(refusalOf([] { Spec::parse(":a=1"); }), "no learner");
    }

    void parametersKeepDefaultsAndCheckValues()
    {
        const auto binsOf = [](const char* text) {
            int bins = 10;
            Parameters parameters(Spec::parse(text));
            parameters.integer(bins, {"bins", "Bins", "How many."}, 2, 100);
            parameters.rejectUnknownKeys();
            return bins;
        };
        QCOMPARE(binsOf("nb"), 10);
        QCOMPARE(binsOf("nb:bins=7"), 7);
        VERIFY_CONTAINS(refusalOf([&] { binsOf("nb:bins=2.5"); }), "whole number from 2 to 100");
        VERIFY_CONTAINS(refusalOf([&] { binsOf("nb:bin=3"); }), "Use one of: bins");
    }
};

THYMUS_TEST(SpecTest)

} // namespace thymus::test

#include "spec_test.moc"
