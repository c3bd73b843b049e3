#include "core/filters/cut_points.h"

#include "core/math/information.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// The distinct values of some rows, rising, with their weights in `groups` classes.
struct ValueCounts {
    std::size_t groups = 1;
    std::vector<double> values;
    std::vector<double> counts;

    std::span<const double> at(std::size_t value) const { return {counts.data() + value * groups, groups}; }
    /// The midpoint after `value`, or the value itself where rounding would reach the next one.
    double cutAfter(std::size_t value) const
    {
        const double middle = std::midpoint(values[value], values[value + 1]);
        return middle < values[value + 1] ? middle : values[value];
    }
};

ValueCounts countValues(const DataView& rows, std::size_t predictor, bool byClass, std::optional<double> fill)
{
    const ColumnView cells = rows.predictor(predictor);
    const Ranking& ranking = cells.column().ranking();
    const std::span<const Code> labels = rows.labels();
    const std::span<const double> weights = rows.weights();
    const std::size_t groups = byClass ? rows.classCount() : 1;

    // Slot 0 takes the missing cells.
    ValueCounts found{groups, {}, std::vector<double>((ranking.values.size() + 1) * groups)};
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const Code group = byClass ? labels[row] : 0;
        if (group != missingCode)
            found.counts[(ranking.ranks[cells.rows()[row]] + 1) * groups + group] += weights[row];
    }
    const std::vector<double> missing(found.at(0).begin(), found.at(0).end());
    const auto occurs = [](std::span<const double> counts) {
        return std::ranges::any_of(counts, [](double count) { return count > 0; });
    };
    for (std::size_t rank = 0; rank < ranking.values.size(); ++rank) {
        if (occurs(found.at(rank + 1))) {
            std::ranges::copy(found.at(rank + 1), found.counts.data() + found.values.size() * groups);
            found.values.push_back(ranking.values[rank]);
        }
    }
    found.counts.resize(found.values.size() * groups);

    if (fill && occurs(missing)) {
        const auto place = std::ranges::lower_bound(found.values, *fill);
        const auto offset = (place - found.values.begin()) * std::ssize(missing);
        if (place == found.values.end() || *place != *fill) {
            found.values.insert(place, *fill);
            found.counts.insert(found.counts.begin() + offset, groups, 0.0);
        }
        const auto slot = found.counts.begin() + offset;
        std::transform(missing.begin(), missing.end(), slot, slot, std::plus());
    }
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
    const std::vector<double>& counts = found.counts;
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

/// The value after which to cut the span [begin, end), if the gain passes the MDL test.
std::optional<std::size_t> acceptedSplit(const ValueCounts& found, std::size_t begin, std::size_t end)
{
    const std::size_t classes = found.groups;
    std::vector<double> total(classes);
    for (std::size_t value = begin; value < end; ++value)
        std::ranges::transform(total, found.at(value), total.begin(), std::plus());
    const double rows = std::accumulate(total.begin(), total.end(), 0.0);

    // Moving a value to the left changes only its own classes' terms.
    std::vector<double> left(classes);
    std::vector<double> terms(classes);
    std::ranges::transform(total, terms.begin(), xLog2x);
    double leftRows = 0;
    double leastBits = std::numeric_limits<double>::infinity();
    std::size_t best = begin;
    for (std::size_t value = begin; value + 1 < end; ++value) {
        double classBits = 0;
        for (std::size_t c = 0; c < classes; ++c) {
            if (const double count = found.at(value)[c]; count > 0) {
                left[c] += count;
                leftRows += count;
                terms[c] = xLog2x(left[c]) + xLog2x(total[c] - left[c]);
            }
            classBits += terms[c];
        }
        const double bits = xLog2x(leftRows) + xLog2x(rows - leftRows) - classBits;
        if (bits < leastBits - 1e-9) {
            leastBits = bits;
            best = value;
        }
    }

    std::ranges::fill(left, 0);
    std::vector<double> right(classes);
    for (std::size_t value = begin; value < end; ++value) {
        std::vector<double>& side = value <= best ? left : right;
        std::ranges::transform(side, found.at(value), side.begin(), std::plus());
    }
    const auto present = [](const std::vector<double>& counts) {
        return static_cast<double>(std::ranges::count_if(counts, [](double count) { return count > 0; }));
    };
    const auto cost = [&](const std::vector<double>& counts) { return present(counts) * entropy(counts); };
    // log2(3^k - 2), without overflow for many classes.
    const double choices = present(total) * std::log2(3.0) + std::log2(1 - 2 * std::pow(3.0, -present(total)));
    const double gain = entropy(total) - leastBits / rows;
    const double threshold = (std::log2(rows - 1) + choices - (cost(total) - cost(left) - cost(right))) / rows;
    return gain > 1e-12 && gain > threshold ? std::optional(best) : std::nullopt;
}

std::vector<double> mdlCuts(const ValueCounts& found)
{
    std::vector<double> cuts;
    std::vector<std::pair<std::size_t, std::size_t>> spans{{0, found.values.size()}};
    while (!spans.empty()) {
        const auto [begin, end] = spans.back();
        spans.pop_back();
        if (const auto split = end - begin > 1 ? acceptedSplit(found, begin, end) : std::nullopt) {
            cuts.push_back(found.cutAfter(*split));
            spans.emplace_back(begin, *split + 1);
            spans.emplace_back(*split + 1, end);
        }
    }
    std::ranges::sort(cuts);
    return cuts;
}

} // namespace

std::vector<double> findCuts(const DataView& rows, std::size_t predictor, CutMethod method, int bins,
                             std::optional<double> fill)
{
    if (method == CutMethod::Width)
        return widthCuts(rows.predictor(predictor), bins, fill);
    const ValueCounts found = countValues(rows, predictor, method == CutMethod::Mdl, fill);
    return method == CutMethod::Mdl ? mdlCuts(found) : frequencyCuts(found, bins);
}

} // namespace thymus
