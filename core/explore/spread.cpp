#include "core/explore/spread.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

using StatisticsLines = std::vector<std::vector<std::string>>;
using RowSets = std::vector<std::vector<RowIndex>>;

std::string outlierRuleText()
{
    return phrase("An outlier is more than %1 interquartile ranges below Q1 or above Q3. If Q1 equals Q3, no value "
                  "counts as one.",
                  outlierDistance);
}

StatisticsLines numberStatistics(const Column& column, const RowSets& sets)
{
    const auto text = std::bind_front(statisticText, std::cref(column.attribute()));
    StatisticsLines lines{{phrase("Mean (SD)")}, {phrase("Median [Q1, Q3]")}, {phrase("Range")}};
    for (const std::vector<RowIndex>& rows : sets) {
        const Spread spread = spreadOf(column, rows, {});
        const ColumnSummary& summary = spread.summary;
        lines[0].push_back(text(summary.mean) + " (" + text(summary.present > 1 ? summary.deviation : missingNumber) +
                           ')');
        lines[1].push_back(text(spread.five.median) + " [" + text(spread.five.lowerQuartile) + ", " +
                           text(spread.five.upperQuartile) + ']');
        lines[2].push_back(phrase("%1 to %2", text(summary.minimum), text(summary.maximum)));
    }
    if (column.attribute().type == ColumnType::Date)
        lines.erase(lines.begin());
    return lines;
}

StatisticsLines labelStatistics(const Column& column, const RowSets& sets)
{
    constexpr std::size_t mostLabels = 12;
    const RowGroups labels = RowGroups::of(column, mostLabels);
    StatisticsLines lines;
    for (const std::string& name : labels.names)
        lines.push_back({name});
    for (const std::vector<RowIndex>& rows : sets) {
        std::vector<std::size_t> counts(lines.size());
        for (const RowIndex row : rows) {
            if (labels.codes[row] != missingCode)
                ++counts[labels.codes[row]];
        }
        const std::size_t present = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
        for (std::size_t label = 0; label < counts.size(); ++label)
            lines[label].push_back(countWithShare(counts[label], present));
    }
    return lines;
}

StatisticsLines columnStatistics(const Column& column, const RowSets& sets)
{
    StatisticsLines lines = column.isNumeric() ? numberStatistics(column, sets) : labelStatistics(column, sets);
    if (summarise(column).missing > 0) {
        std::vector<std::string>& line = lines.emplace_back(std::vector{phrase("Missing")});
        for (const std::vector<RowIndex>& rows : sets)
            line.push_back(countWithShare(
                std::ranges::count_if(rows, [&](RowIndex row) { return column.isMissing(row); }), rows.size()));
    }
    for (std::size_t line = 0; line < lines.size(); ++line)
        lines[line].insert(lines[line].begin(), line == 0 ? column.name() : std::string());
    return lines;
}

} // namespace

Spread spreadOf(const Column& column, std::span<const RowIndex> rows, std::string name)
{
    const std::span<const double> numbers = column.numbers();
    Buffer<double> picked(rows.size());
    std::ranges::transform(rows, picked.begin(), [numbers](RowIndex row) { return numbers[row]; });
    const Column cells(column.sharedAttribute(), std::move(picked));
    Spread spread{std::move(name), summarise(cells)};
    const OrderSummary order = summariseOrder(cells, spread.summary);
    spread.five = {spread.summary.minimum, order.lowerQuartile, order.median, order.upperQuartile,
                   spread.summary.maximum};
    spread.whiskers = {order.lowerQuartile, order.upperQuartile};
    const std::optional<Bounds> fences = spread.five.fences();
    for (const RowIndex row : rows) {
        if (fences && fences->excludes(numbers[row]))
            spread.outliers.push_back(row);
        else if (!std::isnan(numbers[row]))
            spread.whiskers = {std::min(spread.whiskers.low, numbers[row]),
                               std::max(spread.whiskers.high, numbers[row])};
    }
    std::ranges::stable_sort(spread.outliers, {}, [numbers](RowIndex row) { return numbers[row]; });
    return spread;
}

std::vector<Spread> spreadsByGroup(const Column& column, const RowGroups& groups, const RunContext& context)
{
    const RowSets rows = groups.rowsByGroup();
    std::vector<Spread> spreads(rows.size());
    parallelFor(rows.size(), [&](std::size_t group) {
        context.throwIfStopped();
        spreads[group] = spreadOf(column, rows[group], groups.names[group]);
    });
    return spreads;
}

Table boxTable(const Column& column, const RowGroups& groups, const std::vector<Spread>& spreads)
{
    Table table{.title = phrase("Quartiles of %1", column.name()),
                .header = {groups.columnName.empty() ? phrase("Group") : groups.columnName, phrase("Values"),
                           phrase("Min"), phrase("Q1"), phrase("Median"), phrase("Q3"), phrase("Max"),
                           phrase("Outliers")},
                .note = std::string(trimmed(outlierRuleText() + ' ' + groups.leftOutText()))};
    const auto text = std::bind_front(statisticText, std::cref(column.attribute()));
    for (const Spread& spread : spreads) {
        const FiveNumbers& five = spread.five;
        table.rows.push_back({spread.name, std::to_string(spread.summary.present), text(five.minimum),
                              text(five.lowerQuartile), text(five.median), text(five.upperQuartile), text(five.maximum),
                              std::to_string(spread.outliers.size())});
    }
    return table;
}

double ColumnSpread::distanceOf(RowIndex row) const
{
    const double number = column->numbers()[row];
    return (number - std::clamp(number, spread.five.lowerQuartile, spread.five.upperQuartile)) /
           spread.five.interquartileRange();
}

std::vector<ColumnSpread> spreadsByOutliers(const Dataset& dataset, const RunContext& context)
{
    std::vector<ColumnSpread> spreads;
    for (const std::size_t column : dataset.predictorIndices()) {
        if (dataset.column(column).isNumeric())
            spreads.push_back({dataset.columns()[column], {}});
    }
    const std::vector<RowIndex> rows = rowNumbers(dataset.rowCount());
    parallelFor(spreads.size(), [&](std::size_t place) {
        context.throwIfStopped();
        spreads[place].spread = spreadOf(*spreads[place].column, rows, spreads[place].column->name());
    });
    std::ranges::stable_sort(spreads, std::greater(),
                             [](const ColumnSpread& one) { return one.spread.outliers.size(); });
    return spreads;
}

Table outlierTable(const std::vector<ColumnSpread>& spreads, std::size_t rowCount)
{
    Table table{
        .title = phrase("Outliers by column"),
        .header = {phrase("Column"), phrase("Lower fence"), phrase("Upper fence"), phrase("Below"), phrase("Above")}};
    std::vector<bool> outlying(rowCount);
    for (const ColumnSpread& one : spreads) {
        std::size_t below = 0;
        for (const RowIndex row : one.spread.outliers) {
            outlying[row] = true;
            below += one.distanceOf(row) < 0 ? 1 : 0;
        }
        const Bounds fences = one.spread.five.fences().value_or(Bounds{missingNumber, missingNumber});
        const Attribute& attribute = one.column->attribute();
        table.rows.push_back({attribute.name, statisticText(attribute, fences.low),
                              statisticText(attribute, fences.high), std::to_string(below),
                              std::to_string(one.spread.outliers.size() - below)});
    }
    table.note = phrase("Rows with an outlier: %1.",
                        countWithShare(std::count(outlying.begin(), outlying.end(), true), rowCount)) +
                 ' ' + outlierRuleText();
    return table;
}

Table statisticsTable(const Dataset& dataset, const std::optional<RowGroups>& groups, const RunContext& context)
{
    RowSets sets = groups ? groups->rowsByGroup() : RowSets();
    sets.insert(sets.begin(), rowNumbers(dataset.rowCount()));
    Table table{
        .title = groups ? phrase("Descriptive statistics by %1", groups->columnName) : phrase("Descriptive statistics"),
        .header = {phrase("Column"), phrase("Statistic or value"), phrase("All rows")},
        .rows = {{phrase("Rows"), {}}},
        .textColumns = 2,
        .note =
            phrase("A value's percentage is of the rows that have a value. SD is the sample's standard deviation.")};
    for (const std::vector<RowIndex>& rows : sets)
        table.rows.front().push_back(std::to_string(rows.size()));
    std::vector<std::size_t> columns = exploredColumns(dataset);
    if (groups) {
        table.header.insert(table.header.end(), groups->names.begin(), groups->names.end());
        table.note = trimmed(table.note + ' ' + groups->leftOutText());
        std::erase_if(columns, [&](std::size_t column) { return dataset.column(column).name() == groups->columnName; });
    }
    std::vector<StatisticsLines> blocks(columns.size());
    parallelFor(columns.size(), [&](std::size_t place) {
        context.throwIfStopped();
        blocks[place] = columnStatistics(dataset.column(columns[place]), sets);
    });
    for (StatisticsLines& lines : blocks)
        std::ranges::move(lines, std::back_inserter(table.rows));
    return table;
}

} // namespace thymus
