#include "core/filters/cut_points.h"

#include "core/math/information.h"
#include "core/math/sorting.h"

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

/// A column's shared ranking pays for itself over the folds, unless few of its rows are wanted or the rankings
/// of a very long table would take as much memory again as its cells.
bool rankingPays(const ColumnView& cells)
{
    constexpr std::size_t longestRanked = 2'000'000;
    return cells.column().size() <= std::min(longestRanked, 4 * cells.size());
}

/// The rows that have a value and a weight, by rising value. Each carries its row's number in place of a weight.
Buffer<WeightedValue> rowsByValue(const DataView& rows, const ColumnView& cells, std::optional<double> fill)
{
    const std::span<const double> weights = rows.weights();
    Buffer<WeightedValue> sorted(cells.size());
    if (!rankingPays(cells)) {
        std::size_t count = 0;
        for (RowIndex row = 0; row < cells.size(); ++row) {
            const double value = std::isnan(cells.number(row)) ? fill.value_or(missingNumber) : cells.number(row);
            if (!std::isnan(value) && weights[row] > 0)
                sorted[count++] = {.weight = static_cast<double>(row), .value = value};
        }
        sorted.resize(count);
        sortByValue(sorted);
        return sorted;
    }

    // A counting sort. Missing cells get a place of their own, just before the first value from `fill` up.
    const Ranking& ranking = cells.column().ranking();
    const auto gapPlace =
        static_cast<Code>(std::ranges::lower_bound(ranking.values, fill.value_or(0)) - ranking.values.begin());
    const auto forEachPlace = [&](const auto& visit) {
        for (RowIndex row = 0; row < cells.size(); ++row) {
            const Code rank = ranking.ranks[cells.rows()[row]];
            if (weights[row] > 0 && (fill || rank != missingCode))
                visit(row, rank == missingCode ? gapPlace : rank + static_cast<Code>(rank >= gapPlace));
        }
    };
    std::vector<RowIndex> starts(ranking.values.size() + 2);
    forEachPlace([&](RowIndex /*row*/, Code place) { ++starts[place + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted.resize(starts.back());
    forEachPlace([&](RowIndex row, Code place) {
        sorted[starts[place]++] = {.weight = static_cast<double>(row),
                                   .value = place == gapPlace ? *fill : cells.number(row)};
    });
    return sorted;
}

/// The distinct values of some rows, rising, with their weights.
struct ValueCounts {
    std::vector<double> values;
    std::vector<double> counts;

    double cutAfter(std::size_t value) const { return cutBetween(values[value], values[value + 1]); }
};

ValueCounts countValues(const DataView& rows, const ColumnView& cells, std::optional<double> fill)
{
    const std::span<const double> weights = rows.weights();
    ValueCounts found;
    for (const WeightedValue& cell : rowsByValue(rows, cells, fill)) {
        if (found.values.empty() || cell.value != found.values.back()) {
            found.values.push_back(cell.value);
            found.counts.push_back(0);
        }
        found.counts.back() += weights[static_cast<RowIndex>(cell.weight)];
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

/// Fayyad and Irani's test, for the class weights on either side of a cut.
bool passesMdlTest(const std::vector<double>& left, const std::vector<double>& total)
{
    std::vector<double> right(total.size());
    std::ranges::transform(total, left, right.begin(), std::minus());
    const auto weight = [](const std::vector<double>& counts) {
        return std::accumulate(counts.begin(), counts.end(), 0.0);
    };
    const auto present = [](const std::vector<double>& counts) {
        return static_cast<double>(std::ranges::count_if(counts, [](double count) { return count > 0; }));
    };
    const auto cost = [&](const std::vector<double>& counts) { return present(counts) * entropy(counts); };
    const double rows = weight(total);
    // log2(3^k - 2), without overflow for many classes.
    const double choices = present(total) * std::log2(3.0) + std::log2(1 - 2 * std::pow(3.0, -present(total)));
    const double gain = entropy(total) - (weight(left) * entropy(left) + weight(right) * entropy(right)) / rows;
    const double threshold = (std::log2(rows - 1) + choices - (cost(total) - cost(left) - cost(right))) / rows;
    return gain > 1e-12 && gain > threshold;
}

/// `Count` is a whole number when every row weighs 1, and then x log2 x is looked up.
template <class Count>
class MdlCutter {
public:
    MdlCutter(const DataView& rows, const ColumnView& cells, std::optional<double> fill) : m_classes(rows.classCount())
    {
        const std::span<const Code> labels = rows.labels();
        const std::span<const double> weights = rows.weights();
        m_rows.reserve(cells.size());
        for (const WeightedValue& cell : rowsByValue(rows, cells, fill)) {
            const auto row = static_cast<RowIndex>(cell.weight);
            if (labels[row] != missingCode)
                m_rows.push_back(
                    {cell.value, labels[row], std::integral<Count> ? 1 : static_cast<Count>(weights[row])});
        }
        m_table.resize(std::integral<Count> ? m_rows.size() + 1 : 0);
        for (std::size_t count = 0; count < m_table.size(); ++count)
            m_table[count] = xLog2x(static_cast<double>(count));
    }

    std::vector<double> cuts() const
    {
        std::vector<double> cuts;
        std::vector<std::pair<std::span<const Row>, std::vector<double>>> spans{{m_rows, classWeights(m_rows)}};
        while (!spans.empty()) {
            const auto [span, total] = std::move(spans.back());
            spans.pop_back();
            const std::size_t split = bestSplit(span, total);
            std::vector<double> left = classWeights(span.first(split));
            if (split > 0 && passesMdlTest(left, total)) {
                cuts.push_back(cutBetween(span[split - 1].value, span[split].value));
                spans.emplace_back(span.first(split), std::move(left));
                spans.emplace_back(span.subspan(split), classWeights(span.subspan(split)));
            }
        }
        std::ranges::sort(cuts);
        return cuts;
    }

private:
    struct Row {
        double value;
        Code label;
        Count weight;
    };

    double bits(Count count) const
    {
        if constexpr (std::integral<Count>)
            return m_table[count];
        else
            return xLog2x(count);
    }

    std::vector<double> classWeights(std::span<const Row> span) const
    {
        std::vector<Count> totals(m_classes);
        for (const Row& row : span)
            totals[row.label] += row.weight;
        return {totals.begin(), totals.end()};
    }

    /// How many rows lie below the first cut with the least entropy; 0 if all values are equal.
    std::size_t bestSplit(std::span<const Row> span, const std::vector<double>& total) const
    {
        std::vector<Count> left(m_classes);
        std::vector<Count> right(total.begin(), total.end());
        const Count all = std::accumulate(right.begin(), right.end(), Count{});
        Count moved{};
        // Moving a row to the left changes only its own class's share of the entropy.
        double classBits = 0;
        double leastBits = std::numeric_limits<double>::infinity();
        std::size_t best = 0;
        for (std::size_t next = 1; next < span.size(); ++next) {
            const Row& row = span[next - 1];
            const double before = bits(left[row.label]) + bits(right[row.label]);
            classBits += bits(left[row.label] += row.weight) + bits(right[row.label] -= row.weight) - before;
            moved += row.weight;
            const double cutBits = bits(moved) + bits(all - moved) - classBits;
            if (cutBits < leastBits - 1e-9 && row.value < span[next].value) {
                leastBits = cutBits;
                best = next;
            }
        }
        return best;
    }

    std::size_t m_classes;
    std::vector<Row> m_rows;
    Buffer<double> m_table;
};

} // namespace

std::vector<double> findCuts(const DataView& rows, std::size_t predictor, CutMethod method, int bins,
                             std::optional<double> fill)
{
    const ColumnView cells = rows.predictor(predictor);
    if (method == CutMethod::Width)
        return widthCuts(cells, bins, fill);
    if (method == CutMethod::Frequency)
        return frequencyCuts(countValues(rows, cells, fill), bins);
    return rows.isWeighted() ? MdlCutter<double>(rows, cells, fill).cuts()
                             : MdlCutter<RowIndex>(rows, cells, fill).cuts();
}

} // namespace thymus
