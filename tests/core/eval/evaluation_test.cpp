#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/eval/comparison.h"
#include "core/learners/bayes/bayes_subtraction.h"
#include "core/learners/catalogue.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus::test {

class EvaluationTest : public QObject {
    Q_OBJECT

    static DataView rowsOfClasses(std::vector<Code> labels)
    {
        return {DataView(randomTable({.numeric = 0, .nominal = 0})).sharedSchema(), {}, std::move(labels)};
    }

    static Experiment experimentOf(const std::vector<std::string>& learners, const EvaluationPlan& plan = {})
    {
        Experiment experiment{{}, {}, plan};
        for (const std::string& learner : learners)
            experiment.learners.push_back(Spec::parse(learner));
        return experiment;
    }

private slots:
    void foldsAreThoseOfWeka()
    {
        // From Instances.randomize, stratify and testCV of WEKA 3.6.14, with seed 1.
        const std::vector<Fold> folds =
            crossValidationFolds(rowsOfClasses({0, 1, 0, 2, 1, 0, 0, 1, 2, 0, 1, 0, 0, 2}), 3, 1);
        QCOMPARE(folds[0].testRows, (std::vector<RowIndex>{2, 5, 8, 10, 11}));
        QCOMPARE(folds[1].testRows, (std::vector<RowIndex>{1, 4, 6, 9, 13}));
        QCOMPARE(folds[2].testRows, (std::vector<RowIndex>{0, 3, 7, 12}));
    }

    void leavingOutBySubtractionEqualsFittingAgain()
    {
        // With gaps, a label and an outlier that occur once, a column that is constant in a class, and a class of one.
        std::vector<ColumnPtr> columns = randomTable({.rows = 60, .missingShare = 0.1}).columns();
        std::vector<std::string> classes(60, "a");
        std::fill(classes.begin() + 30, classes.end(), "b");
        classes[7] = "c";
        std::vector<std::string> rare(60, "usual");
        rare[3] = "once";
        std::vector<double> spiked(60, 2.5);
        spiked[0] = 1e12;
        std::iota(spiked.begin() + 50, spiked.end(), 0);
        columns.back() = nominalColumn("rare", rare);
        columns.insert(columns.end(), {numericColumn("spiked", spiked), nominalColumn("class", classes)});
        const DataView rows(tableOf(columns));
        EvaluationPlan plan;
        plan.method = "leave-one-out";
        for (const char* text : {"nb", "nb:smoothing=none", "nb:missing=value"}) {
            const ModelWithout subtraction = subtractionFrom(rows, Spec::parse(text), RunContext());
            QVERIFY(subtraction && subtraction(rows.slice(1, 2)) && !subtraction(rows.slice(3, 4)));
            const Evaluation found = evaluate(rows, experimentOf({text}, plan), RunContext());
            for (RowIndex row = 0; row < 60; ++row) {
                std::vector<RowIndex> others = rowNumbers(60);
                std::erase(others, row);
                const ModelPtr model = makeLearner(Spec::parse(text))->fit(rows.subset(others), RunContext());
                const Matrix wanted = predictProbabilities(*model, rows.slice(row, row + 1), RunContext());
                for (std::size_t c = 0; c < 3; ++c)
                    COMPARE_NEAR(found.results[0].probabilities(row, c), wanted(0, c), 1e-9);
            }
        }
        for (const char* text : {"nb:numeric=width", "nb:missing=impute", "wanbia:numeric=gaussian", "em-nb", "tree"})
            QVERIFY(!subtractionFrom(rows, Spec::parse(text), RunContext()));
    }

    void everyLabelledRowIsTestedOnceAndClassesAreSpreadEvenly()
    {
        Random random(3);
        for (int trial = 0; trial < 25; ++trial) {
            std::vector<Code> labels(30 + random.below(100));
            std::ranges::generate(labels, [&] { return static_cast<Code>(random.below(4)) - 1; });
            const int count = 2 + static_cast<int>(random.below(8));
            const double share = static_cast<double>(std::ranges::count(labels, 0)) / count;
            std::vector<int> tested(labels.size());
            for (const Fold& fold : crossValidationFolds(rowsOfClasses(labels), count, trial)) {
                for (const RowIndex row : fold.testRows)
                    ++tested[row];
                const auto ofFirst = std::ranges::count(fold.testRows, 0, [&](RowIndex row) { return labels[row]; });
                QVERIFY(std::abs(static_cast<double>(ofFirst) - share) < 1);
                QCOMPARE(fold.trainingRows().size() + fold.testRows.size(), labels.size());
            }
            QVERIFY(
                std::ranges::equal(tested, labels, {}, {}, [](Code label) { return label == missingCode ? 0 : 1; }));
        }
    }

    void splitKeepsTheClassShares()
    {
        std::vector<Code> labels(100);
        std::fill_n(labels.begin(), 20, 1);
        const Fold fold = splitFolds(rowsOfClasses(labels), 70, 1).front();
        QCOMPARE(fold.testRows.size(), 30U);
        QCOMPARE(std::ranges::count_if(fold.testRows, [](RowIndex row) { return row < 20; }), 6);
    }

    void aRepeatUsesTheNextSeed()
    {
        const DataView rows(randomTable({}));
        const TestRows tested =
            evaluate(rows, experimentOf({"nb"}, {.method = "split", .repeats = 2}), RunContext()).rows;
        QVERIFY(std::ranges::equal(std::span(tested.sourceRows).subspan(60), splitFolds(rows, 70, 2)[0].testRows));
    }

    void aPlanIsASpec()
    {
        const EvaluationPlan plan = EvaluationPlan().with(Spec::parse("split:split=66.5,repeats=3,folds=4"));
        QCOMPARE(plan.spec().text(), "split:repeats=3,seed=1,split=66.5");
        QCOMPARE(joined(plan.arguments(), " "), "--split 66.5 --repeats 3 --seed 1");
        QCOMPARE(joined(plan.with({"leave-one-out", {}}).arguments(), " "), "--leave-one-out --seed 1");
        QCOMPARE(EvaluationPlan::fromJson(plan.toJson()), plan);
        VERIFY_CONTAINS(refusalOf([&] { plan.with(Spec::parse("split:folds=1")); }), "from 2 to 1000");
    }

    void tinyTablesFallBackAndSaySo()
    {
        const DataView rows(tableOf({numericColumn("x", {1, 1.2, 1.4, 9, 9.2, 9.4, 5, 3}),
                                     nominalColumn("class", {"a", "a", "a", "b", "b", "b", "lone", ""})}));
        const RunContext context;
        const Evaluation evaluation = evaluate(rows, experimentOf({"nb"}), context);
        QCOMPARE(evaluation.rows.foldCount(), 7U);
        QCOMPARE(evaluation.results[0].metrics.confusion.correct(), 6.0);
        const QString warnings = QString::fromStdString(joined(context.warnings()));
        for (const char* part : {"leave-one-out", "\"lone\"", "no value in the class column"})
            VERIFY_CONTAINS(warnings, part);
    }

    void refusesOneClass()
    {
        const DataView rows(tableOf({numericColumn("x", {1, 2}), nominalColumn("class", {"a", "a"})}));
        VERIFY_CONTAINS(refusalOf([&] { evaluate(rows, experimentOf({"nb"}), RunContext()); }), "same class");
    }

    void refusesMoreProbabilitiesThanCanBeKept()
    {
        const DataView rows(randomTable({.rows = 6000, .classes = 100}));
        Experiment experiment = experimentOf({"nb"});
        experiment.plan.repeats = 1000;
        VERIFY_CONTAINS(refusalOf([&] { evaluate(rows, experiment, RunContext()); }), "come to 600000000");
    }

    void comparesAlikeWithoutKeepingProbabilities()
    {
        const DataView rows(randomTable({}));
        for (const std::string method : {"cross-validation", "split"}) {
            Experiment experiment = experimentOf({"nb", "tree"});
            experiment.plan.method = method;
            const Evaluation lean = evaluate(rows, experiment, RunContext(), {.keepProbabilities = false});
            QCOMPARE(lean.results[0].probabilities.rows(), 0U);
            QCOMPARE(compareModels(lean)[0].test.p, compareModels(evaluate(rows, experiment, RunContext()))[0].test.p);
        }
    }

    void resultsDependOnNeitherThreadsNorCompany()
    {
        const DataView rows(randomTable({}));
        const std::string search = "aiswnb:generations=5";
        const Matrix together = evaluate(rows, experimentOf({"nb", search}), RunContext()).results[1].probabilities;
        const ThreadLimit alone(1);
        QVERIFY(evaluate(rows, experimentOf({search}), RunContext(77)).results[0].probabilities == together);
    }

    void nothingIsLearnedFromNoise()
    {
        const DataView rows(randomTable({.rows = 120, .numeric = 80, .nominal = 0, .classes = 2, .signal = 0}));
        Experiment experiment = experimentOf({"majority", "nb", "aiswnb:generations=10"});
        experiment.preparation = {Spec::parse("discretize")};
        const Evaluation evaluation = evaluate(rows, experiment, RunContext());
        for (const LearnerResult& result : evaluation.results)
            QVERIFY(result.metrics.accuracy < 0.65);
        for (const Comparison& pair : compareModels(evaluation))
            QVERIFY(!pair.isSignificant());
    }
};

THYMUS_TEST(EvaluationTest)

} // namespace thymus::test

#include "evaluation_test.moc"
