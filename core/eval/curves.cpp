#include "core/eval/curves.h"

#include "core/math/ratio.h"
#include "core/math/sorting.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace thymus {
namespace {

constexpr auto bitsOfHalf = std::bit_cast<std::uint64_t>(0.5);

/// Sorts as the log odds do. Probabilities near 1 round to 1, so above a half the other classes' sum counts, mirrored.
std::uint64_t oddsKey(std::span<const double> probabilities, Code positive)
{
    if (probabilities[positive] <= 0.5)
        return std::bit_cast<std::uint64_t>(probabilities[positive]);
    double others = 0;
    for (Code label = 0; label < std::ssize(probabilities); ++label)
        others += label == positive ? 0 : probabilities[label];
    return 2 * bitsOfHalf - std::bit_cast<std::uint64_t>(std::min(others, 0.5));
}

double probabilityOfKey(std::uint64_t key)
{
    return key <= bitsOfHalf ? std::bit_cast<double>(key) : 1 - std::bit_cast<double>(2 * bitsOfHalf - key);
}

// The key leaves the top bit free, so the truth rides along in it.
std::uint64_t sweepKey(const Predictions& predictions, std::size_t row, Code positive)
{
    return oddsKey(predictions.row(row), positive) << 1 | (predictions.truth[row] == positive ? 1 : 0);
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
        sortByKey(items);
        std::ranges::reverse(items);
        return items;
    };
    if (predictions.weights.empty()) {
        for (const std::uint64_t key : sorted([&](std::size_t row) { return sweepKey(predictions, row, positive); }))
            visit(key, 1.0);
        return;
    }
    const auto keyWithRow = [&](std::size_t row) { return KeyedRow{row, sweepKey(predictions, row, positive)}; };
    for (const KeyedRow& item : sorted(keyWithRow))
        visit(item.key, predictions.weights[item.row]);
}

} // namespace

ClassCurve classCurve(const Predictions& predictions, Code positive, CurveDetail detail)
{
    ClassCurve curve;
    if (predictions.weights.empty()) {
        const auto rowsOf = [&](Code label) {
            return static_cast<double>(std::ranges::count(predictions.truth, label));
        };
        curve.positives = rowsOf(positive);
        curve.negatives = static_cast<double>(predictions.size()) - curve.positives - rowsOf(missingCode);
    }
    for (std::size_t row = 0; row < predictions.weights.size(); ++row) {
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
        const double lost = to.falsePositives - from.falsePositives;
        const double ofPositives = 1 - (from.falsePositives + lost / 2) * perNegative;
        const double ofNegatives = (from.truePositives + gained / 2) * perPositive;
        curve.positiveSpread += gained * ofPositives * ofPositives;
        curve.negativeSpread += lost * ofNegatives * ofNegatives;
        precisionSum += ratioOrZero(gained * to.truePositives, to.truePositives + to.falsePositives);
        const auto isFarFrom = [&](const OperatingPoint& point) {
            return (to.truePositives - point.truePositives) * perPositive +
                       (to.falsePositives - point.falsePositives) * perNegative >
                   1e-3;
        };
        if (detail == CurveDetail::Full ||
            (detail == CurveDetail::Drawing && (last || isFarFrom(curve.points.back())))) {
            // The corner before a long step is part of the shape.
            if (curve.points.back() != from && isFarFrom(from))
                curve.points.push_back(from);
            curve.points.push_back(to);
        }
    };
    std::uint64_t openOdds = 0;
    const auto addRows = [&](std::uint64_t key, double weight) {
        if (key >> 1 != openOdds && std::isfinite(open.threshold)) {
            closeTie(closed, open, false);
            closed = open;
        }
        openOdds = key >> 1;
        open.threshold = probabilityOfKey(openOdds);
        const auto isPositive = static_cast<double>(key & 1);
        open.truePositives += isPositive * weight;
        open.falsePositives += (1 - isPositive) * weight;
    };
    // The baseline gives every row the same answer, which leaves nothing to sort.
    if (const std::span<const double> all = predictions.probabilities;
        std::ranges::equal(all.subspan(predictions.classCount), all.first(all.size() - predictions.classCount))) {
        addRows(sweepKey(predictions, 0, positive) | 1, curve.positives);
        addRows(sweepKey(predictions, 0, positive) & ~std::uint64_t{1}, curve.negatives);
    } else {
        visitByFallingProbability(predictions, positive, addRows);
    }
    closeTie(closed, open, true);
    curve.auc = area / (curve.positives * curve.negatives);
    const auto spreadOf = [&](double meanSquare) {
        return meanSquare - curve.auc * curve.auc > 1e-12 ? meanSquare - curve.auc * curve.auc : 0;
    };
    curve.positiveSpread = spreadOf(curve.positiveSpread * perPositive);
    curve.negativeSpread = spreadOf(curve.negativeSpread * perNegative);
    curve.averagePrecision = precisionSum / curve.positives;
    return curve;
}

std::vector<double> rowPlacements(const Predictions& predictions, Code positive, const ClassCurve& curve)
{
    Buffer<KeyedRow> rising(predictions.size());
    for (std::size_t row = 0; row < rising.size(); ++row)
        rising[row] = {row, oddsKey(predictions.row(row), positive)};
    sortByKey(rising);
    std::vector<double> placements(rising.size());
    // Of negatives and of positives.
    std::array<double, 2> below{};
    const auto sideOf = [&](std::size_t place) { return predictions.truth[rising[place].row] == positive ? 1 : 0; };
    for (std::size_t begin = 0, end = 0; begin < rising.size(); begin = end) {
        std::array<double, 2> tied{};
        for (; end < rising.size() && rising[end].key == rising[begin].key; ++end)
            tied[sideOf(end)] += predictions.weight(rising[end].row);
        for (std::size_t place = begin; place < end; ++place) {
            placements[rising[place].row] = sideOf(place) == 1 ? (below[0] + tied[0] / 2) / curve.negatives
                                                               : 1 - (below[1] + tied[1] / 2) / curve.positives;
        }
        below = {below[0] + tied[0], below[1] + tied[1]};
    }
    return placements;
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
