#include "core/binning/cut_points.h"

#include "core/binning/mdl_cuts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// The midpoint, or the lower value itself where rounding would reach the upper one.
double cutBetween(double lower, double upper)
{
    const double middle = std::midpoint(lower, upper);
    return middle < upper ? middle : lower;
}

/// The distinct values of some rows, rising, with their weights.
struct ValueCounts {
    Buffer<double> values;
    Buffer<double> counts;

    double cutAfter(std::size_t value) const { return cutBetween(values[value], values[value + 1]); }
};

ValueCounts countValues(const DataView& rows, const SortedRows& sorted)
{
    ValueCounts found{Buffer<double>(sorted.size()), Buffer<double>(sorted.size())};
    for (std::size_t place = 0; place < sorted.size(); ++place)
        found.values[place] = sorted.value(place);
    // In place, and with no branch on whether a value is new, which the processor cannot guess.
    const double* weights = rows.isWeighted() ? rows.weights().data() : nullptr;
    std::size_t distinct = 0;
    double last = missingNumber;
    double count = 0;
    for (std::size_t place = 0; place < sorted.size(); ++place) {
        const double value = found.values[place];
        const auto repeats = static_cast<std::size_t>(value == std::exchange(last, value));
        distinct += 1 - repeats;
        count = count * static_cast<double>(repeats) + (weights != nullptr ? weights[sorted.row(place)] : 1);
        found.values[distinct - 1] = value;
        found.counts[distinct - 1] = count;
    }
    found.values.resize(distinct);
    found.counts.resize(distinct);
    return found;
}

std::vector<double> widthCuts(const ColumnView& cells, int bins, std::optional<double> fill)
{
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const double value = std::isnan(cells.number(row)) ? fill.value_or(missingNumber) : cells.number(row);
        // With NaN second, both keep their first argument.
        low = std::min(low, value);
        high = std::max(high, value);
    }
    std::vector<double> cuts;
    const double width = std::isfinite(high - low) ? (high - low) / bins : high / bins - low / bins;
    for (int bin = 1; bin < bins && low < high; ++bin) {
        const double cut = low + bin * width;
        if (cut < high && (cuts.empty() || cut > cuts.back()))
            cuts.push_back(cut);
    }
    return cuts;
}

/// A value with more than a bin's share of the rows gets a bin to itself, and the rest share the other bins.
std::vector<double> frequencyCuts(const ValueCounts& found, int bins)
{
    const std::span<const double> counts = found.counts;
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    const auto isHeavy = [&](double count) { return count > total / bins; };
    double lightLeft = 0;
    std::ptrdiff_t heavyLeft = std::ranges::count_if(counts, isHeavy);
    for (const double count : counts)
        lightLeft += isHeavy(count) ? 0 : count;

    std::vector<double> cuts;
    double filled = 0;
    for (std::size_t value = 0; value + 1 < counts.size() && std::ssize(cuts) + 1 < bins; ++value) {
        const bool heavy = isHeavy(counts[value]);
        heavyLeft -= heavy ? 1 : 0;
        filled += heavy ? 0 : counts[value];
        const std::ptrdiff_t binsLeft = bins - std::ssize(cuts);
        const double share = lightLeft / static_cast<double>(std::max<std::ptrdiff_t>(1, binsLeft - heavyLeft));
        const bool full = binsLeft - heavyLeft > 1 && filled + counts[value + 1] / 2 > share;
        const bool roomForEach = std::cmp_less_equal(counts.size() - value, binsLeft);
        if (heavy || isHeavy(counts[value + 1]) || full || roomForEach) {
            cuts.push_back(found.cutAfter(value));
            lightLeft -= filled;
            filled = 0;
        }
    }
    return cuts;
}

} // namespace

std::vector<double> findCuts(const DataView& rows, std::size_t predictor, CutMethod method, int bins,
                             std::optional<double> fill)
{
    if (method == CutMethod::Width)
        return widthCuts(rows.predictor(predictor), bins, fill);
    SortedRows sorted(rows, predictor, fill);
    if (method == CutMethod::Frequency)
        return frequencyCuts(countValues(rows, sorted), bins);
    sorted.dropUnlabelled(rows);
    std::vector<double> cuts;
    for (const std::size_t place : mdlCutPlaces(rows, sorted, method == CutMethod::MdlByValues))
        cuts.push_back(cutBetween(sorted.value(place - 1), sorted.value(place)));
    return cuts;
}

} // namespace thymus
