#include "core/base/text.h"
#include "core/report/methods_text.h"
#include "core/report/verdict.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numbers>

namespace thymus::test {

class VerdictTest : public QObject {
    Q_OBJECT

    static Run runOf(const Dataset& table, const std::vector<std::string>& learners, const EvaluationPlan& plan = {})
    {
        Experiment experiment{{}, {}, plan};
        std::ranges::transform(learners, std::back_inserter(experiment.learners), Spec::parse);
        return runExperiment(table, {}, experiment.withBaseline(), RunContext());
    }

    static QString verdictText(const Run& run) { return QString::fromStdString(joined(verdictOf(run).lines(), " ")); }
    static QString methods(const Run& run) { return QString::fromStdString(joined(methodsText(run), " ")); }

private slots:
    void aRealGainIsCreditedByEveryScoreAndMethod()
    {
        for (const Criterion criterion : {Criterion::Accuracy, Criterion::Auc, Criterion::LogLoss}) {
            for (const char* method : {"cross-validation", "split", "leave-one-out"})
                VERIFY_CONTAINS(verdictText(runOf(randomTable({}), {"nb"}, {.method = method, .criterion = criterion})),
                                "It beats the majority baseline");
        }
    }

    void aThresholdIsNamedWhereItChangesTheScoreOfTheTables()
    {
        const Run byAccuracy = runOf(randomTable({.classes = 2}), {"nb"}, {.criterion = Criterion::Accuracy});
        const Run byAuc = runOf(randomTable({.classes = 2}), {"nb"}, {.criterion = Criterion::Auc});
        DecisionSettings decisions;
        QCOMPARE(verdictLines(byAccuracy, decisions), verdictOf(byAccuracy).lines());
        decisions.setThreshold(Spec::parse("nb"), 0.2);
        QCOMPARE(verdictLines(byAccuracy, decisions).back(),
                 "These accuracies and their tests are without a threshold.");
        QCOMPARE(verdictLines(byAuc, decisions), verdictOf(byAuc).lines());
    }

    void aSharedFirstPlaceNamesTheModelThatWasTested()
    {
        const QString verdict = verdictText(runOf(randomTable({}), {"nb:name=One", "nb:name=Two"}));
        VERIFY_CONTAINS(verdict, "One and Two both score best");
        VERIFY_CONTAINS(verdict, "One beats the majority baseline");
    }

    void differencesAreThoseOfTheTable()
    {
        const Dataset plain = randomTable({.rows = 47});
        std::vector<double> weights(47, 1);
        std::fill_n(weights.begin(), 9, 6);
        for (const Criterion criterion : {Criterion::Accuracy, Criterion::Auc, Criterion::LogLoss}) {
            for (const char* method : {"cross-validation", "split", "leave-one-out"}) {
                const Run run = runOf({plain.columns(), plain.roles(), weights}, {"nb", "tree"},
                                      {.method = method, .criterion = criterion});
                for (const Comparison& pair : run.comparisons) {
                    const double shown = run.evaluation.results[pair.first].metrics.by(criterion) -
                                         run.evaluation.results[pair.second].metrics.by(criterion);
                    COMPARE_NEAR(pair.test.mean, shown, 1e-12);
                    QVERIFY(std::isnan(pair.test.low) || std::abs((pair.test.low + pair.test.high) / 2 - shown) < 1e-9);
                }
            }
        }
    }

    void theBaselineScoresChanceUnderLeaveOneOut()
    {
        const Dataset noise = randomTable({.rows = 80, .classes = 2, .signal = 0});
        const std::vector<double> counts = DataView(noise).classWeights();
        const Run run = runOf(noise, {"nb"}, {.method = "leave-one-out"});
        COMPARE_NEAR(run.evaluation.results[1].metrics.accuracy, std::ranges::max(counts) / 80, 1e-12);
        COMPARE_NEAR(run.evaluation.results[1].metrics.auc, 0.5, 1e-12);
        QVERIFY(!verdictText(run).contains("It beats"));
    }

    void fourRowsProveNothing()
    {
        const Dataset table =
            tableOf({numericColumn("x", {1, 1.1, 9, 9.1}), nominalColumn("class", {"a", "a", "b", "b"})});
        for (const Criterion criterion : {Criterion::Accuracy, Criterion::Auc, Criterion::LogLoss})
            QVERIFY(runOf(table, {"nb"}, {.criterion = criterion}).comparisons[0].test.p >= 0.125);
    }

    void moreModelsDoNotHideALeadOverTheBaseline()
    {
        std::vector<std::string> learners;
        for (int bins = 2; bins < 14; ++bins)
            learners.push_back("nb:numeric=width,bins=" + std::to_string(bins));
        const Run run = runOf(randomTable({.signal = 0.5}), learners);
        const Comparison& pair = run.comparisons[learners.size() - 1];
        QVERIFY(isBaseline(run.evaluation.results[pair.second].spec));
        QVERIFY(pair.adjustedP > 0 && pair.adjustedP <= 2 * pair.test.p);
        QVERIFY(verdictOf(run).details.size() <= 2);
    }

    void weightingIsComparedWithTheSameDensity()
    {
        const Dataset table = randomTable({});
        const Run run = runOf(table, {"grwnb", "nb:numeric=mdl,missing=impute"}, {.criterion = Criterion::LogLoss});
        const std::vector<LearnerResult>& results = run.evaluation.results;
        COMPARE_NEAR(compareWeighting(run.evaluation)->test.mean,
                     results[0].metrics.logLoss - results[1].metrics.logLoss, 1e-9);
        VERIFY_CONTAINS(verdictText(run), QString::fromStdString(formatFixed(results[1].metrics.logLoss, 4) +
                                                                 " with all weights set to 1"));
        QVERIFY(!compareWeighting(runOf(table, {"nb", "tree"}).evaluation));
    }

    void aModelUnderTheBaselineIsCalledWorse()
    {
        const Dataset noise = randomTable({.rows = 100, .numeric = 40, .signal = 0});
        VERIFY_CONTAINS(verdictText(runOf(noise, {"nb"}, {.criterion = Criterion::LogLoss})),
                        "Every model is worse than the majority baseline");
    }

    void aDominantClassRanksByAuc()
    {
        std::vector<std::string> labels(200, "usual");
        std::fill_n(labels.begin(), 20, "rare");
        const Dataset table = tableOf({randomTable({}).columns().front(), nominalColumn("class", labels)});
        QCOMPARE(runOf(table, {"nb"}).evaluation.criterion(), Criterion::Auc);
        VERIFY_CONTAINS(verdictText(runOf(table, {"nb"})), "ranked by AUC");
        QCOMPARE(runOf(table, {"nb"}, {.criterion = Criterion::Accuracy}).evaluation.criterion(), Criterion::Accuracy);
    }

    void saturatedProbabilitiesKeepTheirOrder()
    {
        // Every copy of the column adds the same evidence, so the ranking of the rows is that of one column.
        const Dataset one = randomTable({.numeric = 1, .nominal = 0, .classes = 2});
        std::vector columns(1500, one.columns().front());
        columns.push_back(one.columns().back());
        const EvaluationPlan plan{.method = "split"};
        const Metrics many = runOf(tableOf(columns), {"nb"}, plan).evaluation.results[0].metrics;
        COMPARE_NEAR(many.curves[0].auc, runOf(one, {"nb"}, plan).evaluation.results[0].metrics.auc, 1e-12);
        COMPARE_NEAR(many.curves[0].auc, many.curves[1].auc, 1e-12);
    }

    void oneTestSetComparesAucsAsDeLongDoes()
    {
        const Run run = runOf(randomTable({.rows = 500, .classes = 2, .signal = 0.4}), {"nb", "tree"},
                              {.method = "split", .criterion = Criterion::Auc});
        const Evaluation& evaluation = run.evaluation;
        const std::vector<Code>& truth = evaluation.rows.truth;
        const auto ranked = [&](std::size_t model, std::size_t positive, std::size_t negative) {
            const double gap = evaluation.results[model].probabilities(positive, 1) -
                               evaluation.results[model].probabilities(negative, 1);
            return gap > 0 ? 1 : gap == 0 ? 0.5 : 0;
        };
        std::array<std::vector<double>, 2> gaps;
        for (std::size_t row = 0; row < truth.size(); ++row) {
            double sum = 0;
            for (std::size_t other = 0; other < truth.size(); ++other) {
                const auto [positive, negative] = truth[row] == 1 ? std::pair(row, other) : std::pair(other, row);
                sum += truth[other] == truth[row] ? 0 : ranked(0, positive, negative) - ranked(1, positive, negative);
            }
            gaps[truth[row]].push_back(sum / static_cast<double>(std::ranges::count(truth, 1 - truth[row])));
        }
        const double error = std::sqrt(sampleVariance(gaps[0]) / static_cast<double>(gaps[0].size()) +
                                       sampleVariance(gaps[1]) / static_cast<double>(gaps[1].size()));
        COMPARE_NEAR(run.comparisons[0].test.p,
                     std::erfc(std::abs(run.comparisons[0].test.mean) / error / std::numbers::sqrt2), 1e-9);
        VERIFY_CONTAINS(methods(run), "DeLong et al., 1988");
    }

    void theMethodsTextClaimsOnlyWhatRan()
    {
        const Dataset table = randomTable({.classes = 2});
        const QString plain = methods(runOf(table, {"nb"}, {.method = "split"}));
        for (const char* absent : {"mputation", "iscretization", "Nadeau", "Holm", "weight"})
            QVERIFY2(!plain.contains(absent), absent);
        QVERIFY(!methods(runOf(table, {"majority"})).contains("tested at"));
        VERIFY_CONTAINS(methods(runOf(table, {"aiswnb:generations=2"})), "own method");
        VERIFY_CONTAINS(methods(runOf(table, {"aiswnb:preset=paper,generations=2"})), "reconstructed");
    }
};

THYMUS_TEST(VerdictTest)

} // namespace thymus::test

#include "verdict_test.moc"
