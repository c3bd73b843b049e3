#include "core/base/parallel.h"
#include "core/eval/training.h"
#include "core/project/subgroups.h"
#include "core/project/test_answers.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numeric>

namespace thymus::test {

/// Thresholds, subgroups, learning curves and names: what is worked out after a run.
class RunResultsTest : public QObject {
    Q_OBJECT

    static Run runOf(const Dataset& table, const char* learner, const EvaluationPlan& plan = {},
                     const Preparation& steps = {})
    {
        return runExperiment(table, {"rows.csv", {}}, Experiment{{Spec::parse(learner)}, steps, plan}.withBaseline(),
                             RunContext());
    }

    static DecisionSettings chosenFor(const Run& run, const Dataset& table, ThresholdRule rule)
    {
        DecisionSettings wanted{.positive = run.evaluation.schema->classes()[1], .thresholds = {}, .rule = rule};
        return withChosenThresholds(wanted, run, tiedRows(table, run.source, RunContext()), RunContext());
    }

private slots:
    void aFoldsThresholdDoesNotDependOnItsTestRows()
    {
        const Dataset table = randomTable({.rows = 150, .numeric = 2, .nominal = 0, .classes = 2});
        const Run run = runOf(table, "nb", {.folds = 5});
        const std::vector<double> before = chosenFor(run, table, {}).foldThresholds.at("nb");

        std::vector<double> cells(table.column(0).numbers().begin(), table.column(0).numbers().end());
        for (std::size_t place = 0; place < run.evaluation.rows.foldStarts[1]; ++place)
            cells[run.evaluation.rows.sourceRows[place]] *= -3;
        const Dataset changed = tableOf({numericColumn("x", cells), table.columns()[1], table.columns()[2]});
        const std::vector<double> after =
            chosenFor(runOf(changed, "nb", {.folds = 5}), changed, {}).foldThresholds.at("nb");
        QCOMPARE(after[0], before[0]);
        for (std::size_t fold = 1; fold < 5; ++fold)
            QVERIFY(after[fold] != before[fold]);

        const ThreadLimit one(1);
        QCOMPARE(chosenFor(run, table, {}).foldThresholds.at("nb"), before);
    }

    void aChosenThresholdFindsNothingInNoise()
    {
        double honest = 0;
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            const Dataset noise = randomTable({.rows = 60, .nominal = 0, .classes = 2, .signal = 0, .seed = seed});
            const Run run = runOf(noise, "nb", {.folds = 5});
            const Confusion found = testConfusion(run.evaluation, run.evaluation.results[0], chosenFor(run, noise, {}));
            honest += (found.recall(0) + found.recall(1) - 1) / 40;
        }
        // The best index on the test rows themselves averages about 0.15 at this size.
        COMPARE_NEAR(honest, 0, 0.06);
    }

    void aRequiredSensitivityHoldsOnNewRows()
    {
        const Dataset table = randomTable({.rows = 2000, .classes = 2, .signal = 0.5});
        const Run run = runOf(table, "nb");
        const DecisionSettings chosen = chosenFor(run, table, {ThresholdRule::Kind::Sensitivity, 0.95});
        QVERIFY(run.evaluation.results[0].metrics.confusion.recall(1) < 0.9);
        COMPARE_NEAR(testConfusion(run.evaluation, run.evaluation.results[0], chosen).recall(1), 0.95, 0.015);
    }

    void rulesCopeWithVeryFewRows()
    {
        const Dataset table = tableOf({numericColumn("x", {1, 2, 3, 9}), nominalColumn("class", {"a", "a", "a", "b"})});
        const Run run = runOf(table, "nb");
        for (const char* rule : {"youden", "cost", "sensitivity=1"}) {
            const DecisionSettings chosen = chosenFor(run, table, *ThresholdRule::parse(rule));
            QCOMPARE(chosen.foldThresholds.at("nb").size(), 4U);
            for (const double threshold : chosen.foldThresholds.at("nb"))
                QVERIFY(threshold >= 0 && threshold <= 1);
        }
        QVERIFY(!ThresholdRule::parse("sensitivity=90") && !ThresholdRule::parse("0.5"));
    }

    void yesIsPositiveEvenIfItIsCommon()
    {
        const auto positiveOf = [](const std::string& common, const std::string& rare) {
            const DataView rows(
                tableOf({numericColumn("x", {1, 2, 3}), nominalColumn("class", {common, common, rare})}));
            return rows.schema().classes()[defaultPositiveClass(rows)];
        };
        QCOMPARE(positiveOf("1", "0"), "1");
        QCOMPARE(positiveOf("1.0", "0.0"), "1.0");
        QCOMPARE(positiveOf("Yes", "No"), "Yes");
        QCOMPARE(positiveOf("TRUE", "FALSE"), "TRUE");
        QCOMPARE(positiveOf("1", "2"), "2");
        QCOMPARE((DecisionSettings{.positive = {}, .thresholds = {}, .rarestIsPositive = true}.positiveAmong(
                     {"no", "yes"}, 0)),
                 0);
    }

    void theBaselineDoesNotSeeTheFuture()
    {
        // Early rows are mostly "old", and all later ones are "new".
        std::vector<double> days(100);
        std::iota(days.begin(), days.end(), 0);
        std::vector<std::string> labels(100, "new");
        std::fill_n(labels.begin(), 50, "old");
        const Dataset table(
            {numericColumn("day", days), randomTable({.rows = 100}).columns()[0], nominalColumn("class", labels)},
            {Role::Time, Role::Predictor, Role::Class});
        QCOMPARE(runOf(table, "nb", {.method = "split"}).evaluation.results[1].metrics.accuracy, 0.0);
        QVERIFY(runOf(table, "nb", {.folds = 4}).evaluation.results[1].metrics.accuracy < 0.4);
    }

    void subgroupsDivideTheTestRows()
    {
        const Dataset table = randomTable({.classes = 2, .missingShare = 0.1});
        const Run run = runOf(table, "nb", {.repeats = 2});
        const LearnerResult& result = run.evaluation.results[0];
        for (const std::size_t column : {0, 3}) {
            const Subgroups groups = subgroupsOf(run, {table}, table.column(column).name(), RunContext());
            QCOMPARE(groups.names.back(), "(missing)");
            const std::vector<SubgroupScores> scores = scoreSubgroups(run.evaluation, result, {}, groups);
            std::size_t rows = 0;
            double correct = 0;
            for (const SubgroupScores& group : scores) {
                rows += group.rows;
                correct += group.confusion.correct();
                // Two repeats are no more evidence than one.
                COMPARE_NEAR(group.diagnostics.accuracy.low,
                             wilsonEstimate(group.confusion.accuracy(), static_cast<double>(group.rows)).low, 1e-12);
            }
            QCOMPARE(rows, 200U);
            QCOMPARE(correct, result.metrics.confusion.correct());
            for (const RowIndex place : groups.members.back())
                QVERIFY(table.column(column).isMissing(run.evaluation.rows.sourceRows[place]));
        }
        VERIFY_CONTAINS(refusalOf([&] { subgroupsOf(run, {table}, "sex", RunContext()); }), "no column \"sex\"");
    }

    void aLearningCurveEndsAtTheRunsScore()
    {
        const Dataset table = randomTable({.rows = 400, .numeric = 20, .signal = 0.4});
        const Run run = runOf(table, "nb");
        const LearningCurve curve = learningCurveOf(run, {table}, RunContext());
        const std::vector<double> rows{18, 36, 72, 144, 216, 288, 360};
        QCOMPARE(curve.rows.size(), rows.size());
        for (std::size_t point = 0; point < rows.size(); ++point)
            COMPARE_NEAR(curve.rows[point], rows[point], 1e-9);
        QCOMPARE(curve.testScores(0, 6), run.evaluation.results[0].metrics.accuracy);
        QVERIFY(curve.testScores(0, 0) < curve.testScores(0, 6) &&
                curve.trainingScores(0, 0) > curve.testScores(0, 0) + 0.2);
    }

    void theTableOfModelsHasTheChosenScores()
    {
        // Whatever the training rows, the baseline predicts "a": F1 is 6/7 for it and 0 for "b".
        std::vector<std::string> labels(40, "a");
        std::fill_n(labels.begin(), 10, "b");
        const Run run = runOf(tableOf({randomTable({.rows = 40}).columns()[0], nominalColumn("class", labels)}), "nb");
        using Cells = std::vector<std::string>;
        const Table usual = leaderboardTable(run.evaluation);
        QCOMPARE(usual.header, (Cells{"Model", "Accuracy (%)", "±", "Precision", "Recall", "F1", "AUC"}));
        QCOMPARE(usual.rows[1], (Cells{"Majority baseline", "75.00", "0.00", "0.3750", "0.5000", "0.4286", "0.5000"}));
        const Table chosen =
            leaderboardTable(run.evaluation, {}, {{"f1", "specificity"}, {Averaging::Weighted, Averaging::Positive}});
        QCOMPARE(chosen.header, (Cells{"Model", "Accuracy (%)", "±", "Weighted F1", "F1 (positive)", "Specificity"}));
        QCOMPARE(chosen.rows[1], (Cells{"Majority baseline", "75.00", "0.00", "0.6429", "0.0000", "1.0000"}));
        const Table folds = foldTable(run.evaluation, run.evaluation.results[0], {}, {});
        QCOMPARE(folds.rows.size(), 12U);
        QCOMPARE(folds.rows[10][1], usual.rows[0][1]);
        QCOMPARE(folds.rows[11][1], usual.rows[0][2]);
    }

    void defaultNamesSayWhatDiffers()
    {
        const Dataset table = randomTable({.rows = 60});
        const auto add = [&](double percent, const Preparation& steps) {
            return std::make_shared<const Run>(runOf(table, "nb", {.method = "split", .trainPercent = percent}, steps));
        };
        const Spec smote = Spec::parse("balance:method=smote");
        const std::vector<RunPtr> runs{add(70, {}), add(80, {}), add(80, {smote})};
        using Names = std::vector<std::string>;
        QCOMPARE(runNames({runs[0], runs[1]}, {}), (Names{"Run 1: 70/30 split", "Run 2: 80/20 split"}));
        QCOMPARE(runNames({runs[1], runs[2]}, {}), (Names{"Run 1: without SMOTE", "Run 2: SMOTE"}));
        VERIFY_CONTAINS(QString::fromStdString(runNames({runs[2], add(80, {smote.with("neighbours", "3")})}, {})[1]),
                        "neighbours 3");
        ResultOptions options;
        options.runNames = {{runs[0]->id, "Mine"}, {runs[1]->id, "Mine"}};
        QCOMPARE(runNames(runs, options), (Names{"Mine", "Mine (run 2)", "Run 3: 80/20 split, SMOTE"}));
    }
};

THYMUS_TEST(RunResultsTest)

} // namespace thymus::test

#include "run_results_test.moc"
