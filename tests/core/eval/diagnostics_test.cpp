#include "core/base/random.h"
#include "core/eval/diagnostics.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class DiagnosticsTest : public QObject {
    Q_OBJECT

    /// Class 1 is positive. Each row is tested `repeats` times.
    static Diagnostics diagnosticsOf(const std::vector<std::pair<Code, double>>& rows, std::size_t repeats = 1)
    {
        std::vector<Code> truth;
        Matrix chances(rows.size() * repeats, 2);
        for (std::size_t row = 0; row < chances.rows(); ++row) {
            const auto& [label, probability] = rows[row % rows.size()];
            truth.push_back(label);
            chances(row, 0) = 1 - probability;
            chances(row, 1) = probability;
        }
        LearnerResult result;
        result.metrics = measure({truth, {}, chances});
        result.sample.independentRows = rows.size();
        return diagnose(result, result.metrics.confusion, 1);
    }

private slots:
    void wilsonAgreesWithNewcombe()
    {
        // Newcombe (1998), Statistics in Medicine 17, table I: the score method.
        COMPARE_NEAR(wilsonEstimate(81.0 / 263, 263).low, 0.2553, 5e-5);
        COMPARE_NEAR(wilsonEstimate(81.0 / 263, 263).high, 0.3662, 5e-5);
        COMPARE_NEAR(wilsonEstimate(0, 20).high, 0.1611, 5e-5);
        QVERIFY(std::isnan(wilsonEstimate(missingNumber, 0).low));
    }

    void aTwoByTwoTableByHand()
    {
        std::vector<std::pair<Code, double>> rows(40, {1, 0.9});
        rows.insert(rows.end(), 10, {1, 0.2});
        rows.insert(rows.end(), 20, {0, 0.9});
        rows.insert(rows.end(), 80, {0, 0.2});
        for (const std::size_t repeats : {1, 3}) {
            const Diagnostics found = diagnosticsOf(rows, repeats);
            COMPARE_NEAR(found.sensitivity.low, wilsonEstimate(0.8, 50).low, 1e-12);
            COMPARE_NEAR(found.specificity.high, wilsonEstimate(0.8, 100).high, 1e-12);
            COMPARE_NEAR(found.positivePredictiveValue.value, 40.0 / 60, 1e-12);
            COMPARE_NEAR(found.negativePredictiveValue.value, 80.0 / 90, 1e-12);
            COMPARE_NEAR(found.negativeLikelihoodRatio.value, 0.25, 1e-12);
            COMPARE_NEAR(found.positiveLikelihoodRatio.high,
                         4 * std::exp(1.959964 * std::sqrt(1.0 / 40 - 1.0 / 50 + 1.0 / 20 - 1.0 / 100)), 1e-6);
        }
    }

    void theIntervalOfAnAucIsDeLongs()
    {
        Random random(4);
        std::vector<std::pair<Code, double>> rows(90);
        for (auto& [label, probability] : rows) {
            label = static_cast<Code>(random.below(2));
            probability = static_cast<double>(random.below(7) + 2 * label) / 8;
        }
        std::array<std::vector<double>, 2> placements;
        for (const auto& [label, probability] : rows) {
            double right = 0;
            double others = 0;
            for (const auto& [otherLabel, other] : rows) {
                others += otherLabel != label ? 1 : 0;
                right += otherLabel == label    ? 0
                         : other == probability ? 0.5
                                                : static_cast<double>((probability > other) == (label == 1));
            }
            placements[label].push_back(right / others);
        }
        const auto varianceOfMean = [&](Code label) {
            return sampleVariance(placements[label]) / static_cast<double>(placements[label].size());
        };
        const Estimate auc = diagnosticsOf(rows).auc;
        COMPARE_NEAR(auc.high - auc.value, 1.959964 * std::sqrt(varianceOfMean(0) + varianceOfMean(1)), 1e-7);
    }
};

THYMUS_TEST(DiagnosticsTest)

} // namespace thymus::test

#include "diagnostics_test.moc"
