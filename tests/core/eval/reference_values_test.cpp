#include "core/eval/clinical_use.h"
#include "core/eval/threshold_choice.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

// The expected values come from R 4.2.2 with pROC 1.18.0 and from SciPy 1.17.1. Each test names the calls, on these
// rows:
//   i <- 0:79; y <- as.integer((i * 7) %% 11 < 4)
//   a <- ((i * 37) %% 53 + 25 * y + 5) / 100; b <- ((i * 29) %% 61 + 14 * y + 3) / 100
//   ra <- roc(y, a, direction = "<"); rb <- roc(y, b, direction = "<")
class ReferenceValuesTest : public QObject {
    Q_OBJECT

    Evaluation m_evaluation;

    Predictions predictions(std::size_t model) const { return m_evaluation.predictions(m_evaluation.results[model]); }

    static void compareInterval(const Estimate& estimate, double low, double high)
    {
        COMPARE_NEAR(estimate.low, low, 1e-9);
        COMPARE_NEAR(estimate.high, high, 1e-9);
    }

private slots:
    void initTestCase()
    {
        constexpr int rows = 80;
        for (int row = 0; row < rows; ++row)
            m_evaluation.rows.truth.push_back(row * 7 % 11 < 4 ? 1 : 0);
        m_evaluation.rows.foldStarts = {0, rows};
        m_evaluation.results.resize(2);
        for (const int model : {0, 1}) {
            LearnerResult& result = m_evaluation.results[model];
            result.spec = {"nb", {}};
            result.probabilities = Matrix(rows, 2);
            for (int row = 0; row < rows; ++row) {
                const int y = m_evaluation.rows.truth[row];
                const int percent = model == 0 ? row * 37 % 53 + 25 * y + 5 : row * 29 % 61 + 14 * y + 3;
                result.probabilities(row, 0) = (100 - percent) / 100.0;
                result.probabilities(row, 1) = percent / 100.0;
            }
            scoreResult(m_evaluation, result, CurveDetail::Full);
        }
    }

    void intervalsOfAnAuc()
    {
        // ci.auc(ra); ci.auc(rb)
        const auto aucOf = [](const LearnerResult& result) {
            return diagnose(result, result.metrics.confusion, 1).auc;
        };
        compareInterval(aucOf(m_evaluation.results[0]), 0.766545780527, 0.932120886140);
        compareInterval(aucOf(m_evaluation.results[1]), 0.565496542388, 0.803836790946);
    }

    void deLongsTest()
    {
        // roc.test(ra, rb, method = "delong")
        const PairedTest test = compareAucs(m_evaluation, 0).at(0).deLong;
        COMPARE_NEAR(test.t, 2.3119660188605, 1e-9);
        COMPARE_NEAR(test.p, 0.0207795560137, 1e-9);
        compareInterval({test.mean, test.low, test.high}, 0.0250708709292, 0.3042624624042);
    }

    void intervalsOfProportionsAndRatios()
    {
        // binomtest(k, n).proportion_ci(method="wilson"), for 19/30, 42/50, 19/27, 42/53 and 61/80
        const Diagnostics found = diagnose(m_evaluation.results[0], m_evaluation.results[0].metrics.confusion, 1);
        compareInterval(found.sensitivity, 0.455135636548, 0.781260791939);
        compareInterval(found.specificity, 0.714857839370, 0.916625793220);
        compareInterval(found.positivePredictiveValue, 0.515193170359, 0.841469595302);
        compareInterval(found.negativePredictiveValue, 0.665422552984, 0.879954019736);
        compareInterval(found.accuracy, 0.658592210662, 0.842353271332);
        // contingency.relative_risk(19, 30, 8, 50).confidence_interval(), and the same of (11, 30, 42, 50)
        compareInterval(found.positiveLikelihoodRatio, 1.983412834974, 7.899718354895);
        compareInterval(found.negativeLikelihoodRatio, 0.268595045181, 0.709392008725);
    }

    void pairedTestOfAccuracy()
    {
        // ttest_rel((a > 0.5) == y, (b > 0.5) == y)
        const PairedTest test = testDifference(m_evaluation.results[0].sample, m_evaluation.results[1].sample);
        COMPARE_NEAR(test.p, 0.129002285602, 1e-9);
        compareInterval({test.mean, test.low, test.high}, -0.033466229453, 0.258466229453);
    }

    void bestThresholds()
    {
        const auto best = [this](std::size_t model, ThresholdRule rule) {
            return bestThreshold(m_evaluation.results[model].metrics.curves[1], rule, {1, {}, 1, 3});
        };
        // coords(rb, "best"). In ra, 0.315 and 0.485 have exactly the same index, and the higher one is ours.
        COMPARE_NEAR(best(0, {}), 0.485, 1e-12);
        COMPARE_NEAR(best(1, {}), 0.255, 1e-12);
        // coords(rb, "best", best.weights = c(3, mean(y)))
        COMPARE_NEAR(best(1, {ThresholdRule::Kind::Cost}), 0.165, 1e-12);
        // The last row of coords(rb, "all") with a sensitivity of 0.9 or more
        COMPARE_NEAR(best(1, {ThresholdRule::Kind::Sensitivity, 0.9}), 0.225, 1e-12);
    }

    void calibrationSlopeAndIntercept()
    {
        // confint.default(glm(y ~ qlogis(a), binomial)), and the same of y ~ offset(qlogis(a))
        const CalibrationLine line = calibrationLine(predictions(0), 1, 80);
        COMPARE_NEAR(line.slope.value, 2.23005245203, 1e-7);
        COMPARE_NEAR(line.slope.high, 3.28391672459, 1e-6);
        COMPARE_NEAR(line.intercept.value, -0.135929480908, 1e-7);
        COMPARE_NEAR(line.intercept.low, -0.626890067672, 1e-6);
    }

    void separatedClassesHaveNoSlope()
    {
        const std::vector<Code> truth{0, 0, 1, 1};
        Matrix chances(4, 2);
        std::ranges::copy(std::vector{1.0, 0.0, 0.6, 0.4, 0.3, 0.7, 0.0, 1.0}, chances.cells().begin());
        const CalibrationLine line = calibrationLine({truth, {}, chances}, 1, 4);
        QVERIFY(std::isnan(line.slope.value) && std::isfinite(line.intercept.value));
    }

    void netBenefit()
    {
        // mean(a >= t & y == 1) - mean(a >= t & y == 0) * t / (1 - t), for t = 0.1, 0.3 and 0.5
        const std::vector<double> benefits = netBenefits(predictions(0), 1);
        COMPARE_NEAR(benefits[9], 0.311111111111, 1e-9);
        COMPARE_NEAR(benefits[29], 0.235714285714, 1e-9);
        COMPARE_NEAR(benefits[49], 0.1375, 1e-9);
    }
};

THYMUS_TEST(ReferenceValuesTest)

} // namespace thymus::test

#include "reference_values_test.moc"
