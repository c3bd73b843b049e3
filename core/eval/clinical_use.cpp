#include "core/eval/clinical_use.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <array>

namespace thymus {
namespace {

/// Of the log likelihood of y on a + b x: its value, its gradient, and the information matrix.
struct LogisticSums {
    double value = 0;
    double a = 0;
    double b = 0;
    double aa = 0;
    double ab = 0;
    double bb = 0;

    double determinant() const { return aa * bb - ab * ab; }
};

class CalibrationFit {
public:
    CalibrationFit(const Predictions& predictions, Code positive)
        : m_predictions(predictions), m_positive(positive), m_logOdds(predictions.size())
    {
        parallelBlocks(m_logOdds.size(), blockRows, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) {
                const std::span<const double> chances = predictions.row(row);
                double others = 0;
                for (Code label = 0; label < std::ssize(chances); ++label)
                    others += label == positive ? 0 : chances[label];
                m_logOdds[row] = logLossOf(others) - logLossOf(chances[positive]);
            }
        });
    }

    /// Newton's method, with halved steps where a whole one overshoots. It gives the last coefficient that is free.
    Estimate estimate(bool freeSlope, double rowsPerWeight) const
    {
        if (!hasMaximum(freeSlope))
            return {};
        double a = 0;
        double b = freeSlope ? 0 : 1;
        LogisticSums sums = sumsAt(a, b);
        for (int iteration = 0; iteration < 100 && (freeSlope ? sums.determinant() : sums.aa) > 0; ++iteration) {
            double stepA = freeSlope ? (sums.bb * sums.a - sums.ab * sums.b) / sums.determinant()
                                     : std::clamp(sums.a / sums.aa, -10.0, 10.0);
            double stepB = freeSlope ? (sums.aa * sums.b - sums.ab * sums.a) / sums.determinant() : 0;
            if (std::abs(stepA) + std::abs(stepB) < 1e-7) {
                const double variance = freeSlope ? sums.aa / sums.determinant() : 1 / sums.aa;
                const double value = freeSlope ? b + stepB : a + stepA;
                const double reach = normalQuantile * std::sqrt(variance / rowsPerWeight);
                return {value, value - reach, value + reach};
            }
            LogisticSums next = sumsAt(a + stepA, b + stepB);
            for (int halving = 0; halving < 30 && next.value < sums.value * (1 + 1e-12); ++halving)
                next = sumsAt(a + (stepA /= 2), b + (stepB /= 2));
            a += stepA;
            b += stepB;
            sums = next;
        }
        return {};
    }

private:
    static constexpr std::size_t blockRows = 16'384;

    /// An intercept needs both sides, and a slope needs them to overlap.
    bool hasMaximum(bool freeSlope) const
    {
        std::array<double, 2> least{HUGE_VAL, HUGE_VAL};
        std::array<double, 2> most{-HUGE_VAL, -HUGE_VAL};
        for (std::size_t row = 0; row < m_logOdds.size(); ++row) {
            const std::size_t side = m_predictions.truth[row] == m_positive ? 1 : 0;
            least[side] = std::min(least[side], m_logOdds[row]);
            most[side] = std::max(most[side], m_logOdds[row]);
        }
        return freeSlope ? least[1] < most[0] && least[0] < most[1] : least[0] <= most[0] && least[1] <= most[1];
    }

    LogisticSums sumsAt(double a, double b) const
    {
        std::vector<LogisticSums> blocks(blockCount(m_logOdds.size(), blockRows));
        parallelBlocks(m_logOdds.size(), blockRows, [&](std::size_t begin, std::size_t end) {
            LogisticSums sums;
            for (std::size_t row = begin; row < end; ++row) {
                const double x = m_logOdds[row];
                const double y = m_predictions.truth[row] == m_positive ? 1 : 0;
                const double weight = m_predictions.weight(row);
                const double score = a + b * x;
                const double odds = std::exp(-std::abs(score));
                const double residual = weight * (y - (score > 0 ? 1 : odds) / (1 + odds));
                const double spread = weight * odds / ((1 + odds) * (1 + odds));
                sums = {sums.value + weight * (y * score - std::max(0.0, score) - std::log1p(odds)),
                        sums.a + residual,
                        sums.b + residual * x,
                        sums.aa + spread,
                        sums.ab + spread * x,
                        sums.bb + spread * x * x};
            }
            blocks[begin / blockRows] = sums;
        });
        LogisticSums all;
        for (const LogisticSums& block : blocks)
            all = {all.value + block.value, all.a + block.a,   all.b + block.b,
                   all.aa + block.aa,       all.ab + block.ab, all.bb + block.bb};
        return all;
    }

    Predictions m_predictions;
    Code m_positive;
    std::vector<double> m_logOdds;
};

double totalWeightOf(const Predictions& predictions)
{
    double total = 0;
    for (std::size_t row = 0; row < predictions.size(); ++row)
        total += predictions.weight(row);
    return total;
}

} // namespace

CalibrationLine calibrationLine(const Predictions& predictions, Code positive, std::size_t independentRows)
{
    const double rowsPerWeight = static_cast<double>(independentRows) / totalWeightOf(predictions);
    const CalibrationFit fit(predictions, positive);
    return {fit.estimate(true, rowsPerWeight), fit.estimate(false, rowsPerWeight)};
}

std::vector<double> netBenefits(const Predictions& predictions, Code positive)
{
    // By the highest whole percentage that a row reaches: its weight as a negative and as a positive.
    std::array<std::array<double, 2>, 101> reached{};
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        const double probability = predictions.row(row)[positive];
        const int nearest = static_cast<int>(std::lround(100 * probability));
        reached[nearest / 100.0 > probability ? nearest - 1 : nearest][predictions.truth[row] == positive ? 1 : 0] +=
            predictions.weight(row);
    }
    const double total = totalWeightOf(predictions);
    std::vector<double> benefits(99);
    auto [falsePositives, truePositives] = reached[100];
    for (int percent = 99; percent > 0; --percent) {
        falsePositives += reached[percent][0];
        truePositives += reached[percent][1];
        benefits[percent - 1] = (truePositives - falsePositives * percent / (100 - percent)) / total;
    }
    return benefits;
}

} // namespace thymus
