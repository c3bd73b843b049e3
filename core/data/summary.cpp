#include "core/data/summary.h"

#include "core/data/labels.h"
#include "core/math/information.h"
#include "core/math/sorting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <unordered_map>

namespace thymus {
namespace {

constexpr std::size_t summaryLanes = 8;
using SummaryLanes = std::array<double, summaryLanes>;

/// Hands each number to one of several independent lanes, so that the compiler can keep them in vectors.
template <class Step>
void forEachInLanes(std::span<const double> numbers, const Step& step)
{
    std::size_t at = 0;
    for (; at + summaryLanes <= numbers.size(); at += summaryLanes) {
        for (std::size_t lane = 0; lane < summaryLanes; ++lane)
            step(lane, numbers[at + lane]);
    }
    for (; at < numbers.size(); ++at)
        step(0, numbers[at]);
}

double totalOf(const SummaryLanes& lanes)
{
    return std::accumulate(lanes.begin(), lanes.end(), 0.0);
}

ColumnSummary summariseNumbers(std::span<const double> numbers)
{
    const auto first = std::ranges::find_if(numbers, [](double number) { return !std::isnan(number); });
    if (first == numbers.end())
        return {0, numbers.size()};
    // Sums are taken around one of the values, which keeps them exact enough far from zero.
    const double origin = *first;
    SummaryLanes low;
    low.fill(origin);
    SummaryLanes high = low;
    SummaryLanes present{};
    SummaryLanes sum{};
    SummaryLanes squares{};
    const auto addUp = [&](double scale) {
        present = sum = squares = {};
        forEachInLanes(numbers, [&](std::size_t lane, double number) {
            const bool exists = number == number; // NOLINT(misc-redundant-expression): isnan stops the vectoriser
            const double value = exists ? number : origin;
            const double offset = value * scale - origin * scale;
            low[lane] = value < low[lane] ? value : low[lane];
            high[lane] = value > high[lane] ? value : high[lane];
            present[lane] += exists ? 1.0 : 0.0;
            sum[lane] += offset;
            squares[lane] += offset * offset;
        });
    };
    double scale = 1;
    addUp(scale);
    const double minimum = std::ranges::min(low);
    const double maximum = std::ranges::max(high);
    if (const double size = std::max(-minimum, maximum); size > 1e100 || (size < 1e-100 && size > 1e-300))
        addUp(scale = 1 / size);

    const double count = totalOf(present);
    const double shift = totalOf(sum) / count;
    const double variance = count > 1 ? std::max(0.0, totalOf(squares) - shift * shift * count) / (count - 1) : 0;
    const auto rows = static_cast<std::size_t>(count);
    return {rows,
            numbers.size() - rows,
            {},
            minimum,
            maximum,
            (origin * scale + shift) / scale,
            std::sqrt(variance) / scale};
}

/// Whole numbers get bars of a whole width, centred on them; otherwise some bars would hold more values than others.
std::vector<double> histogramEdges(const Column& column, const ColumnSummary& summary, std::size_t mostBars)
{
    const std::span<const double> start = column.numbers().first(std::min<std::size_t>(column.size(), 2000));
    const bool whole = std::ranges::all_of(start, [](double number) { return !(number > std::floor(number)); });
    const double range = summary.maximum - summary.minimum;
    auto bars = std::min(static_cast<double>(mostBars), std::ceil(std::sqrt(static_cast<double>(summary.present))) + 4);
    double low = summary.minimum;
    double width = summary.maximum / bars - summary.minimum / bars;
    if ((whole && range < 1e6) || range == 0) {
        low -= 0.5;
        width = std::ceil((range + 1) / (range < static_cast<double>(mostBars) ? range + 1 : bars));
        bars = std::ceil((range + 1) / width);
    }
    std::vector<double> edges;
    for (std::size_t edge = 0; edge <= static_cast<std::size_t>(bars); ++edge)
        edges.push_back(low + width * static_cast<double>(edge));
    return edges;
}

std::vector<Code> histogramLabels(const ColumnSummary& summary, std::size_t mostBars)
{
    std::vector<Code> labels(summary.counts.size());
    std::iota(labels.begin(), labels.end(), 0);
    if (labels.size() > mostBars) {
        std::ranges::partial_sort(
            labels, labels.begin() + static_cast<std::ptrdiff_t>(mostBars), [&](Code one, Code other) {
                return std::pair(summary.counts[other], one) < std::pair(summary.counts[one], other);
            });
        labels.resize(mostBars);
        labels.back() = missingCode;
    }
    return labels;
}

/// For each of the rows, a small number shared by like values. Missing cells are a group of their own.
std::vector<std::size_t> likeValueGroups(const Column& column, std::span<const RowIndex> rows)
{
    constexpr std::size_t mostGroups = 64;
    std::vector<std::size_t> groups;
    if (!column.isNumeric()) {
        std::unordered_map<Code, std::size_t> groupOf;
        for (const RowIndex row : rows)
            groups.push_back(groupOf.try_emplace(column.codes()[row], groupOf.size()).first->second);
        return groups;
    }
    // The weight carries the place.
    std::vector<WeightedValue> sorted;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!column.isMissing(rows[index]))
            sorted.push_back({static_cast<double>(index), column.numbers()[rows[index]]});
    }
    sortByValue(sorted);
    std::size_t distinct = 0;
    for (std::size_t at = 0; at < sorted.size(); ++at)
        distinct += at == 0 || sorted[at].value != sorted[at - 1].value ? 1 : 0;
    const std::size_t wanted = distinct * 8 <= sorted.size() && distinct <= mostGroups
                                   ? 1
                                   : std::max<std::size_t>(8, sorted.size() / mostGroups);
    groups.resize(rows.size());
    for (std::size_t at = 0, group = 1, begin = 0; at < sorted.size(); ++at) {
        if (at - begin >= wanted && sorted[at].value != sorted[at - 1].value) {
            ++group;
            begin = at;
        }
        groups[static_cast<std::size_t>(sorted[at].weight)] = group;
    }
    return groups;
}

/// The rows of one group whose class is the commonest among the group's other rows.
double rightWithoutItself(std::span<const double> counts)
{
    const double most = std::ranges::max(counts);
    const auto rivals = std::ranges::count_if(counts, [&](double count) { return count >= most - 1; });
    return most > 1 && (rivals == 1 || std::ranges::count(counts, most) == 1) ? most : 0;
}

} // namespace

bool ColumnSummary::isConstant() const
{
    return present > 0 && (minimum == maximum || std::ranges::count(counts, present) == 1);
}

ColumnSummary summarise(const Column& column)
{
    if (column.isNumeric())
        return summariseNumbers(column.numbers());
    std::vector<std::size_t> counts(column.attribute().labels.size() + 1);
    for (const Code code : column.codes())
        ++counts[code + 1];
    const std::size_t missing = counts.front();
    counts.erase(counts.begin());
    return {column.size() - missing, missing, std::move(counts)};
}

OrderSummary summariseOrder(const Column& column, const ColumnSummary& summary)
{
    if (!column.isNumeric() || summary.present == 0)
        return {summary.counts.size() - static_cast<std::size_t>(std::ranges::count(summary.counts, 0))};
    Buffer<double> sorted(summary.present);
    std::ranges::copy_if(column.numbers(), sorted.begin(), [](double number) { return !std::isnan(number); });
    sortNumbers(sorted);
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(sorted.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                         place - static_cast<double>(below));
    };
    OrderSummary order{0, quantile(0.25), quantile(0.5), quantile(0.75)};
    order.distinct = std::unique(sorted.begin(), sorted.end()) - sorted.begin();
    return order;
}

ClassHistogram classHistogram(const Column& column, const ColumnSummary& summary, const Column* target,
                              std::size_t mostBars)
{
    ClassHistogram histogram;
    if (summary.present == 0)
        return histogram;
    const std::size_t classes = target != nullptr ? target->attribute().labels.size() : 0;
    const auto count = [&](std::size_t bars, const auto& barOf) {
        histogram.counts = Matrix(bars, classes + 1);
        for (std::size_t row = 0; row < column.size(); ++row) {
            const Code label = target != nullptr ? target->codes()[row] : missingCode;
            if (const std::size_t bar = barOf(row); bar < bars)
                ++histogram.counts(bar, label == missingCode ? classes : label);
        }
    };
    if (column.isNumeric()) {
        const std::vector<double>& edges = histogram.edges = histogramEdges(column, summary, mostBars);
        const std::size_t bars = edges.size() - 1;
        const double perUnit = 1 / (edges[1] - edges[0]);
        count(bars, [&](std::size_t row) {
            const double number = column.numbers()[row];
            const double place = (number - edges[0]) * perUnit;
            return std::isnan(number)                  ? bars
                   : place < static_cast<double>(bars) ? static_cast<std::size_t>(place)
                                                       : bars - 1;
        });
        return histogram;
    }
    histogram.labels = histogramLabels(summary, mostBars);
    const std::size_t bars = histogram.labels.size();
    std::vector<std::size_t> barOfLabel(summary.counts.size() + 1, bars - 1);
    for (std::size_t bar = 0; bar < bars; ++bar)
        barOfLabel[histogram.labels[bar] + 1] = bar;
    barOfLabel[0] = bars;
    count(bars, [&](std::size_t row) { return barOfLabel[column.codes()[row] + 1]; });
    return histogram;
}

ClassLink linkToClass(const Column& column, const Column& target)
{
    std::vector<RowIndex> rows = spreadRows(column.size(), 4000);
    std::erase_if(rows, [&](RowIndex row) { return target.codes()[row] == missingCode; });
    if (rows.empty())
        return {};
    const std::vector<std::size_t> groups = likeValueGroups(column, rows);
    Matrix joint(std::ranges::max(groups) + 1, target.attribute().labels.size());
    for (std::size_t index = 0; index < rows.size(); ++index)
        ++joint(groups[index], target.codes()[rows[index]]);

    const auto total = static_cast<double>(rows.size());
    const std::vector<double> classes = columnTotals(joint);
    ClassLink link{0, 0, std::ranges::max(classes) / total, rows.size()};
    for (std::size_t group = 0; group < joint.rows(); ++group)
        link.accuracy += rightWithoutItself(joint.row(group)) / total;
    // Chance is measured by dealing the classes out again, with a step that is prime to any count of rows here.
    constexpr std::size_t primeStep = 7919;
    Matrix dealt(joint.rows(), joint.columns());
    for (std::size_t index = 0; index < rows.size(); ++index)
        ++dealt(groups[index], target.codes()[rows[(index * primeStep + rows.size() / 3) % rows.size()]]);
    const double chance = mutualInformation(dealt);
    if (const double room = entropy(classes) - chance; room > 1e-9)
        link.relevance = std::clamp((mutualInformation(joint) - chance) / room, 0.0, 1.0);
    return link;
}

std::vector<RowIndex> spreadRows(std::size_t rowCount, std::size_t count)
{
    std::vector<RowIndex> rows(std::min(rowCount, count));
    std::iota(rows.begin(), rows.end(), 0);
    for (std::size_t index = 0; rowCount > count && index < rows.size(); ++index) {
        const std::size_t begin = index * rowCount / rows.size();
        const std::size_t size = (index + 1) * rowCount / rows.size() - begin;
        rows[index] = static_cast<RowIndex>(begin + (index * 0x9E3779B97F4A7C15 >> 40) % size);
    }
    return rows;
}

} // namespace thymus
