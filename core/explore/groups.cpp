#include "core/explore/groups.h"

#include "core/base/text.h"
#include "core/binning/binning.h"
#include "core/data/summary.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

RowGroups groupsOfLabels(const Column& column, std::size_t most)
{
    const std::vector<std::size_t> counts = summarise(column).counts;
    std::vector<RowIndex> labels = rowNumbers(counts.size());
    std::erase_if(labels, [&](RowIndex label) { return counts[label] == 0; });
    const std::size_t present = labels.size();
    if (present > most) {
        std::ranges::stable_sort(labels, std::greater(), [&](RowIndex label) { return counts[label]; });
        labels.resize(most - 1);
    }
    RowGroups groups{column.name(), {}, Buffer<Code>(column.size())};
    std::vector<Code> groupOf(counts.size(), static_cast<Code>(labels.size()));
    for (const RowIndex label : labels) {
        groupOf[label] = static_cast<Code>(groups.names.size());
        groups.names.push_back(column.attribute().labels[label]);
    }
    if (present > most)
        groups.names.push_back(phrase("(%1 others)", present - labels.size()));
    std::ranges::transform(column.codes(), groups.codes.begin(),
                           [&](Code code) { return code < 0 ? missingCode : groupOf[code]; });
    return groups;
}

/// Its values, or else its ranges, as labels.
Column numbersAsLabels(const Column& column)
{
    constexpr std::size_t most = 12;
    std::set<double> values;
    for (std::size_t row = 0; row < column.size() && values.size() <= most; ++row) {
        if (!column.isMissing(row))
            values.insert(column.numbers()[row]);
    }
    const bool few = values.size() <= most;
    if (!few) {
        const OrderSummary order = summariseOrder(column, summarise(column));
        values = {order.lowerQuartile, order.median, order.upperQuartile};
    }
    const Binning binning = Binning::atCuts({values.begin(), values.end()}, false);
    Attribute attribute{column.name(), ColumnType::Nominal, binning.binNames(column.attribute())};
    if (few)
        std::ranges::transform(values, attribute.labels.begin(), std::bind_front(valueText, column.attribute().type));
    Buffer<Code> codes(column.size());
    std::ranges::transform(column.numbers(), codes.begin(), [&](double number) { return binning.binOfNumber(number); });
    return {std::move(attribute), std::move(codes)};
}

} // namespace

RowGroups RowGroups::of(const Column& column, std::size_t most)
{
    return column.isNumeric() ? groupsOfLabels(numbersAsLabels(column), most) : groupsOfLabels(column, most);
}

RowGroups RowGroups::single(std::size_t rowCount)
{
    return {{}, {phrase("All rows")}, Buffer<Code>(rowCount, 0)};
}

std::vector<std::vector<RowIndex>> RowGroups::rowsByGroup() const
{
    std::vector<std::vector<RowIndex>> rows(names.size());
    for (RowIndex row = 0; row < codes.size(); ++row) {
        if (codes[row] != missingCode)
            rows[codes[row]].push_back(row);
    }
    return rows;
}

std::string RowGroups::leftOutText() const
{
    const auto count = std::ranges::count(codes, missingCode);
    return count == 0 ? std::string() : phrase("Rows with no value for %1 are in no group: %2.", columnName, count);
}

std::vector<std::size_t> exploredColumns(const Dataset& dataset)
{
    std::vector<std::size_t> columns = dataset.predictorIndices();
    std::erase_if(columns, [&](std::size_t column) { return dataset.column(column).attribute().isText(); });
    if (const std::optional<std::size_t> target = dataset.classIndex())
        columns.push_back(*target);
    return columns;
}

std::string statisticText(const Attribute& attribute, double value)
{
    if (std::isnan(value))
        return "–";
    if (attribute.type == ColumnType::Date)
        return valueText(ColumnType::Date, value).substr(0, 10);
    return std::abs(value) >= 1e4 && std::abs(value) < 1e15 ? formatFixed(value, 0) : formatSignificant(value, 4);
}

std::string countWithShare(std::size_t count, std::size_t total)
{
    if (total == 0)
        return "0";
    return std::to_string(count) + " (" +
           formatFixed(100 * static_cast<double>(count) / static_cast<double>(total), 1) + "%)";
}

} // namespace thymus
