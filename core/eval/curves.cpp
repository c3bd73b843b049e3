#include "core/eval/curves.h"

#include "core/math/ratio.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <cmath>

namespace thymus {
namespace {

// The bits of a probability sort as it does and leave the top bit free, so the truth rides along in the key.
std::uint64_t sweepKey(const Predictions& predictions, std::size_t row, Code positive)
{
    return std::bit_cast<std::uint64_t>(predictions.row(row)[positive]) << 1 |
           (predictions.truth[row] == positive ? 1 : 0);
}

/// Calls `visit(key, weight)` for each labelled row, likeliest first.
template <class Visit>
void visitByFallingProbability(const Predictions& predictions, Code positive, Visit visit)
{
    const auto sorted = [&](auto makeItem) {
        Buffer<decltype(makeItem(0))> items(predictions.size());
        std::size_t count = 0;
        for (std::size_t row = 0; row < predictions.size(); ++row) {
            if (predictions.truth[row] != missingCode)
                items[count++] = makeItem(row);
        }
        items.resize(count);
        hwy::Sorter()(items.data(), count, hwy::SortDescending());
        return items;
    };
    if (predictions.weights.empty()) {
        for (const std::uint64_t key : sorted([&](std::size_t row) { return sweepKey(predictions, row, positive); }))
            visit(key, 1.0);
        return;
    }
    const auto keyWithRow = [&](std::size_t row) { return hwy::K64V64{row, sweepKey(predictions, row, positive)}; };
    for (const hwy::K64V64& item : sorted(keyWithRow))
        visit(item.key, predictions.weights[item.value]);
}

} // namespace

ClassCurve classCurve(const Predictions& predictions, Code positive, CurveDetail detail)
{
    ClassCurve curve;
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        const Code truth = predictions.truth[row];
        // Multiplied, since the processor cannot guess a branch on the class.
        const auto isPositive = static_cast<double>(truth == positive);
        curve.positives += isPositive * predictions.weight(row);
        curve.negatives += (static_cast<double>(truth != missingCode) - isPositive) * predictions.weight(row);
    }
    if (curve.positives <= 0 || curve.negatives <= 0)
        return curve;

    OperatingPoint closed{std::numeric_limits<double>::infinity(), 0, 0};
    OperatingPoint open = closed;
    if (detail != CurveDetail::None)
        curve.points.push_back(closed);
    const double perPositive = 1 / curve.positives;
    const double perNegative = 1 / curve.negatives;
    double area = 0;
    double precisionSum = 0;
    const auto closeTie = [&](const OperatingPoint& from, const OperatingPoint& to, bool last) {
        const double gained = to.truePositives - from.truePositives;
        area += (to.falsePositives - from.falsePositives) * (from.truePositives + gained / 2);
        precisionSum += ratioOrZero(gained * to.truePositives, to.truePositives + to.falsePositives);
        const auto isFarFrom = [&](const OperatingPoint& point) {
            return (to.truePositives - point.truePositives) * perPositive +
                       (to.falsePositives - point.falsePositives) * perNegative >
                   1e-3;
        };
        if (detail == CurveDetail::Full ||
            (detail == CurveDetail::Drawing && (last || isFarFrom(curve.points.back())))) {
            // The corner before a long step is part of the shape.
            if (curve.points.back().threshold != from.threshold && isFarFrom(from))
                curve.points.push_back(from);
            curve.points.push_back(to);
        }
    };
    visitByFallingProbability(predictions, positive, [&](std::uint64_t key, double weight) {
        const auto probability = std::bit_cast<double>(key >> 1);
        if (probability != open.threshold && std::isfinite(open.threshold)) {
            closeTie(closed, open, false);
            closed = open;
        }
        open.threshold = probability;
        const auto isPositive = static_cast<double>(key & 1);
        open.truePositives += isPositive * weight;
        open.falsePositives += (1 - isPositive) * weight;
    });
    closeTie(closed, open, true);
    curve.auc = area / (curve.positives * curve.negatives);
    curve.averagePrecision = precisionSum / curve.positives;
    return curve;
}

std::vector<CalibrationBin> calibration(const Predictions& predictions, Code positive)
{
    constexpr std::size_t binCount = 10;
    std::vector<CalibrationBin> bins(binCount);
    for (std::size_t row = 0; row < predictions.size(); ++row) {
        const double probability = predictions.row(row)[positive];
        const double weight = predictions.truth[row] == missingCode ? 0 : predictions.weight(row);
        CalibrationBin& bin = bins[std::min(binCount - 1, static_cast<std::size_t>(probability * binCount))];
        bin.meanProbability += weight * probability;
        bin.observedShare += predictions.truth[row] == positive ? weight : 0;
        bin.rows += weight;
    }
    std::erase_if(bins, [](const CalibrationBin& bin) { return bin.rows <= 0; });
    for (CalibrationBin& bin : bins) {
        bin.meanProbability /= bin.rows;
        bin.observedShare /= bin.rows;
    }
    return bins;
}

} // namespace thymus
