#include "core/base/random.h"
#include "core/eval/metrics.h"
#include "core/eval/significance.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

/// The expected values are scikit-learn's and SciPy's for the same inputs.
class MetricsTest : public QObject {
    Q_OBJECT

    static Matrix matrixOf(const std::vector<std::vector<double>>& rows)
    {
        Matrix matrix(rows.size(), rows.front().size());
        for (std::size_t row = 0; row < rows.size(); ++row)
            std::ranges::copy(rows[row], matrix.row(row).begin());
        return matrix;
    }

    const std::vector<Code> m_truth{0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2};
    const Matrix m_chances = matrixOf({{.7, .2, .1},
                                       {.5, .3, .2},
                                       {.3, .4, .3},
                                       {.6, .1, .3},
                                       {.2, .2, .6},
                                       {.3, .4, .3},
                                       {.1, .8, .1},
                                       {.5, .3, .2},
                                       {.2, .5, .3},
                                       {.1, .2, .7},
                                       {.3, .4, .3},
                                       {.2, .2, .6}});

private slots:
    void initTestCase_data() { addInstructionSets(); }
    void init() { useInstructionSet(); }
    void cleanup() { useBestInstructionSet(); }

    void agreeWithScikitLearn_data()
    {
        QTest::addColumn<std::vector<double>>("weights");
        QTest::addColumn<std::vector<double>>("expected");
        QTest::newRow("plain") << std::vector<double>() << std::vector{0.6666666666666666,
                                                                       0.8537533068783069,
                                                                       0.7901738420941342,
                                                                       0.4533333333333334,
                                                                       0.4947368421052631,
                                                                       0.5,
                                                                       0.6,
                                                                       0.75,
                                                                       0.6666666666666666,
                                                                       0.7928571428571428};
        QTest::newRow("weighted") << std::vector<double>{1, 2, 1, .5, 1, 1, 3, 1, 1, 1, 1, 2}
                                  << std::vector{0.7419354838709677, 0.9034103491547943, 0.7017376258194175,
                                                 0.3903225806451613, 0.6063492063492064, 0.6102516734436639,
                                                 0.7142857142857143, 0.8333333333333334, 0.7692307692307693,
                                                 0.8857142857142857};
    }

    void agreeWithScikitLearn()
    {
        QFETCH(std::vector<double>, weights);
        QFETCH(std::vector<double>, expected);
        const Metrics metrics = measure({m_truth, weights, m_chances});
        const Confusion& confusion = metrics.confusion;
        const std::vector got{metrics.accuracy,       metrics.auc,
                              metrics.logLoss,        metrics.brier,
                              confusion.kappa(),      confusion.mcc(),
                              confusion.precision(1), confusion.recall(1),
                              confusion.f1(1),        metrics.curves[1].averagePrecision};
        for (std::size_t score = 0; score < got.size(); ++score)
            COMPARE_NEAR(got[score], expected[score], 1e-12);
    }

    void aClassWithoutRowsIsNotAveraged()
    {
        // The second row is predicted to have the third class, which no row has.
        const std::vector<Code> truth{0, 0, 1, 1};
        Matrix chances(4, 3);
        chances(0, 0) = chances(1, 2) = chances(2, 1) = chances(3, 1) = 1;
        QCOMPARE(measure({truth, {}, chances}).confusion.average(&Confusion::recall, Confusion::Average::Macro), 0.75);
    }

    void aucIsTheShareOfPairsInOrder()
    {
        Random random(5);
        for (int trial = 0; trial < 30; ++trial) {
            std::vector<Code> truth(40);
            Matrix chances(truth.size(), 2);
            for (std::size_t row = 0; row < truth.size(); ++row) {
                truth[row] = static_cast<Code>(row < 2 ? row : random.below(2));
                chances(row, 1) = static_cast<double>(random.below(6)) / 5;
                chances(row, 0) = 1 - chances(row, 1);
            }
            double wins = 0;
            double pairs = 0;
            for (std::size_t one = 0; one < truth.size(); ++one) {
                for (std::size_t other = 0; other < truth.size() && truth[one] == 1; ++other) {
                    const double counts = truth[other] == 0 ? 1 : 0;
                    pairs += counts;
                    wins += counts * (chances(one, 1) == chances(other, 1)  ? 0.5
                                      : chances(one, 1) > chances(other, 1) ? 1
                                                                            : 0);
                }
            }
            COMPARE_NEAR(classCurve({truth, {}, chances}, 1, CurveDetail::None).auc, wins / pairs, 1e-12);
        }
    }

    void rocHasAPointForEachDistinctScore()
    {
        const ClassCurve curve = classCurve({m_truth, {}, m_chances}, 2, CurveDetail::Full);
        std::vector<std::pair<double, double>> points;
        points.reserve(curve.points.size());
        for (const OperatingPoint& point : curve.points)
            points.emplace_back(point.falsePositives, point.truePositives);
        QVERIFY(points == (std::vector<std::pair<double, double>>{{0, 0}, {0, 1}, {1, 2}, {5, 3}, {7, 3}, {9, 3}}));
    }

    void oneAnswerForAllRowsIsTheDiagonal()
    {
        const std::vector<Code> truth{0, missingCode, 1, 0, 0};
        Matrix chances(truth.size(), 2);
        for (std::size_t row = 0; row < truth.size(); ++row)
            std::ranges::copy(std::array{0.75, 0.25}, chances.row(row).begin());
        const ClassCurve curve = classCurve({truth, {}, chances}, 0, CurveDetail::Full);
        QVERIFY(curve.points == (std::vector<OperatingPoint>{{HUGE_VAL, 0, 0}, {0.75, 3, 1}}));
        QCOMPARE(curve.auc, 0.5);
        QCOMPARE(curve.averagePrecision, 0.75);
        const std::vector<double> weights{1, 9, 6, 2, 1};
        QCOMPARE(classCurve({truth, weights, chances}, 1, CurveDetail::None).averagePrecision, 0.6);
    }

    void thresholdAndCostsMoveTheMatrix()
    {
        const Decision decision{2, 0.3, 1, 4};
        const Confusion confusion({m_truth, {}, m_chances}, decision);
        QCOMPARE(confusion.recall(2), 1.0);
        QCOMPARE(confusion.cost(decision), 5.0);
        QCOMPARE(Confusion({m_truth, {}, m_chances}).cost(decision), 1.0 + 4);
        QCOMPARE(decision.costThreshold(), 0.2);
    }

    void calibrationBinsHoldMeanAndShare()
    {
        const CalibrationBin top = calibration({m_truth, {}, m_chances}, 1).back();
        QCOMPARE(top.meanProbability, 0.8);
        QCOMPARE(top.observedShare, 1.0);
        QCOMPARE(calibration({m_truth, {}, m_chances}, 1)[3].observedShare, 1.0 / 3);
    }

    void correctedTTestAgreesWithSciPy()
    {
        const std::vector differences{.02, .05, -.01, .03, .04, 0.0, .06, .01, .02, .03};
        const PairedTest test = correctedTTest(differences, 1.0 / 9);
        COMPARE_NEAR(test.t, 2.5038669783359575, 1e-10);
        COMPARE_NEAR(test.p, 0.03364765706113097, 1e-10);
        COMPARE_NEAR(test.low, 0.0024133651830257202, 1e-10);
        COMPARE_NEAR(correctedTTest(differences, 0).p, 0.005417433388260771, 1e-10);
        QCOMPARE(correctedTTest(std::vector{0.0, 0.0}, 0.1).p, 1.0);
        QVERIFY(std::isnan(correctedTTest(std::vector{0.1}, 0.1).p));
    }

    void holmStepsDown()
    {
        const std::vector<double> adjusted = holmAdjusted(std::vector{0.01, 0.04, missingNumber, 0.03, 0.005});
        QCOMPARE(adjusted[0], 0.03);
        QCOMPARE(adjusted[1], 0.06);
        QVERIFY(std::isnan(adjusted[2]));
        QCOMPARE(adjusted[3], 0.06);
        QCOMPARE(adjusted[4], 0.02);
    }
};

THYMUS_TEST(MetricsTest)

} // namespace thymus::test

#include "metrics_test.moc"
