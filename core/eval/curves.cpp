#include "core/eval/curves.h"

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
        curve.positives += truth == positive ? predictions.weight(row) : 0;
        curve.negatives += truth != positive && truth != missingCode ? predictions.weight(row) : 0;
    }
    if (curve.positives <= 0 || curve.negatives <= 0)
        return curve;

    OperatingPoint closed{std::numeric_limits<double>::infinity(), 0, 0};
    OperatingPoint open = closed;
    if (detail != CurveDetail::None)
        curve.points.push_back(closed);
    double area = 0;
    double precisionSum = 0;
    const auto closeTie = [&](bool last) {
        const double gained = open.truePositives - closed.truePositives;
        area += (open.falsePositives - closed.falsePositives) * (closed.truePositives + gained / 2);
        if (gained > 0)
            precisionSum += gained * open.truePositives / (open.truePositives + open.falsePositives);
        const auto movedFrom = [&](const OperatingPoint& point) {
            return curve.recall(open) - curve.recall(point) + curve.falsePositiveRate(open) -
                       curve.falsePositiveRate(point) >
                   1e-3;
        };
        if (detail == CurveDetail::Full ||
            (detail == CurveDetail::Drawing && (last || movedFrom(curve.points.back())))) {
            // The corner before a long step is part of the shape.
            if (curve.points.back().threshold != closed.threshold && movedFrom(closed))
                curve.points.push_back(closed);
            curve.points.push_back(open);
        }
        closed = open;
    };
    visitByFallingProbability(predictions, positive, [&](std::uint64_t key, double weight) {
        const auto probability = std::bit_cast<double>(key >> 1);
        if (probability != open.threshold && std::isfinite(open.threshold))
            closeTie(false);
        open.threshold = probability;
        const auto isPositive = static_cast<double>(key & 1);
        open.truePositives += isPositive * weight;
        open.falsePositives += (1 - isPositive) * weight;
    });
    closeTie(true);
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
