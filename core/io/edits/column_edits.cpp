#include "core/io/edits/column_edits.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/data/table_limits.h"
#include "core/io/columns/label_set.h"
#include "core/io/columns/spellings.h"
#include "core/io/columns/written_dates.h"

#include <QStringList>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace thymus {
namespace {

template <class Cell>
Buffer<Cell> copyOfCells(std::span<const Cell> cells)
{
    return {cells.begin(), cells.end()};
}

template <class Cell>
Buffer<Cell> gatheredCells(std::span<const Cell> cells, std::span<const RowIndex> rows, Cell missing)
{
    Buffer<Cell> gathered(rows.size());
    std::ranges::transform(rows, gathered.begin(), [&](RowIndex row) { return row == noRow ? missing : cells[row]; });
    return gathered;
}

std::vector<char> labelsInUse(std::span<const Code> codes, std::size_t labelCount)
{
    std::vector<char> used(labelCount);
    for (const Code code : codes) {
        if (code >= 0)
            used[code] = 1;
    }
    return used;
}

/// Drops the labels that `before` used and `codes` do not, and puts new labels where a reader would have put them.
ColumnPtr relabelledColumn(const Column& before, std::vector<std::string> labels, Buffer<Code> codes)
{
    const std::vector<char> wasUsed = labelsInUse(before.codes(), labels.size());
    const std::vector<char> isUsed = labelsInUse(codes, labels.size());
    if (wasUsed == isUsed && labels == before.attribute().labels)
        return std::make_shared<Column>(before.sharedAttribute(), std::move(codes));

    Attribute attribute = before.attribute();
    const bool sorts = attribute.type == ColumnType::Nominal && !attribute.declared && labels != attribute.labels;
    attribute.labels.clear();
    std::vector<Code> places(labels.size());
    for (std::size_t code = 0; code < labels.size(); ++code) {
        places[code] = static_cast<Code>(attribute.labels.size());
        if (isUsed[code] != 0 || wasUsed[code] == 0)
            attribute.labels.push_back(std::move(labels[code]));
    }
    recode(codes, places);
    if (sorts)
        recode(codes, sortNaturally(attribute.labels));
    return std::make_shared<Column>(std::move(attribute), std::move(codes));
}

/// Adds the label if it is new.
Code codeOfLabel(std::vector<std::string>& labels, const std::string& label)
{
    if (label.empty())
        return missingCode;
    const auto code = static_cast<Code>(std::ranges::find(labels, label) - labels.begin());
    if (std::cmp_equal(code, labels.size()))
        labels.push_back(label);
    return code;
}

double requireTypedValue(const Column& column, ColumnType type, const std::string& text)
{
    if (const std::optional<double> value = parseTypedValue(type, text))
        return *value;
    throw Error(type == ColumnType::Date
                    ? phrase("%1 in %2 is not a date such as 2024-01-31.", quotedBriefly(text), column.name())
                    : phrase("%1 in %2 is not a number such as 1250.5.", quotedBriefly(text), column.name()));
}

RecodedColumn recodedNumbers(const Column& column, double from, double to)
{
    Buffer<double> numbers = copyOfCells(column.numbers());
    std::size_t changed = 0;
    for (double& number : numbers) {
        if (number == from || (std::isnan(number) && std::isnan(from))) {
            number = to;
            ++changed;
        }
    }
    return {std::make_shared<Column>(column.sharedAttribute(), std::move(numbers)), changed};
}

} // namespace

Code addLabel(LabelSet& labels, std::string_view text)
{
    std::array<char, sizeof(std::uint64_t)> padded{};
    return labels.add(
        text.size() < padded.size() ? std::string_view(padded.data(), text.copy(padded.data(), text.size())) : text);
}

std::optional<double> parseTypedValue(ColumnType type, std::string_view text)
{
    text = trimmed(text);
    if (text.empty())
        return missingNumber;
    return type == ColumnType::Date ? parseYearFirstDate(text) : parseNumber(text);
}

ColumnPtr renamedColumn(const Column& column, std::string name)
{
    Attribute attribute = column.attribute();
    attribute.name = std::move(name);
    if (column.isNumeric())
        return std::make_shared<Column>(std::move(attribute), copyOfCells(column.numbers()));
    return std::make_shared<Column>(std::move(attribute), copyOfCells(column.codes()));
}

ColumnPtr convertedColumn(const ColumnPtr& column, ColumnType type)
{
    const Attribute& given = column->attribute();
    Attribute attribute{given.name, type};
    if (given.type == type)
        return column;
    if (!attribute.isNumeric()) {
        const ColumnPtr nominal = asNominal(column, given.isNumeric() ? 10 * maxTableClasses : maxTableRows);
        if (!nominal)
            throw Error(phrase("%1 has too many different numbers to be nominal.", given.name));
        attribute.labels = nominal->attribute().labels;
        return std::make_shared<Column>(std::move(attribute), copyOfCells(nominal->codes()));
    }
    if (given.isNumeric())
        return std::make_shared<Column>(std::move(attribute), copyOfCells(column->numbers()));
    std::vector<double> values{missingNumber};
    for (const std::string& label : given.labels)
        values.push_back(requireTypedValue(*column, type, label));
    Buffer<double> numbers(column->size());
    std::ranges::transform(column->codes(), numbers.begin(), [&](Code code) { return values[code + 1]; });
    return std::make_shared<Column>(std::move(attribute), std::move(numbers));
}

ColumnPtr columnWithCell(const Column& column, std::size_t row, const std::string& value)
{
    if (column.isNumeric()) {
        Buffer<double> numbers = copyOfCells(column.numbers());
        numbers[row] = requireTypedValue(column, column.attribute().type, value);
        return std::make_shared<Column>(column.sharedAttribute(), std::move(numbers));
    }
    std::vector<std::string> labels = column.attribute().labels;
    Buffer<Code> codes = copyOfCells(column.codes());
    codes[row] = codeOfLabel(labels, value);
    return relabelledColumn(column, std::move(labels), std::move(codes));
}

ColumnPtr respelledColumn(const ColumnPtr& column, const Attribute& like)
{
    if (like.type != ColumnType::Nominal || column->isNumeric())
        return column;
    const NameIndex known(like.labels, wordKey);
    std::vector<std::string> labels;
    LabelSet spellings;
    std::vector<Code> places;
    for (const std::string& label : column->attribute().labels) {
        const std::optional<std::size_t> found = known.find(label);
        const std::string& spelling = found ? like.labels[*found] : label;
        places.push_back(addLabel(spellings, spelling));
        if (spellings.size() > labels.size())
            labels.push_back(spelling);
    }
    Attribute attribute = column->attribute();
    attribute.labels = std::move(labels);
    Buffer<Code> codes = copyOfCells(column->codes());
    recode(codes, places);
    return std::make_shared<Column>(std::move(attribute), std::move(codes));
}

RecodedColumn recodedColumn(ColumnPtr column, const std::string& from, const std::string& to)
{
    std::string label = from;
    if (const ColumnType type = column->attribute().type; column->isNumeric()) {
        const std::optional<double> number = parseTypedValue(type, from);
        if (const std::optional<double> replacement = parseTypedValue(type, to))
            return number ? recodedNumbers(*column, *number, *replacement) : RecodedColumn{column};
        if (number && !std::isnan(*number))
            label = valueText(type, *number);
        column = convertedColumn(column, ColumnType::Nominal);
    }
    std::vector<std::string> labels = column->attribute().labels;
    const std::optional<std::size_t> found = NameIndex(labels, wordKey).find(label);
    if (!found && !label.empty())
        return {column};
    const Code old = label.empty() ? missingCode : static_cast<Code>(*found);
    Buffer<Code> codes = copyOfCells(column->codes());
    const auto changed = static_cast<std::size_t>(std::ranges::count(codes, old));
    // A renamed label keeps its place among declared ones.
    if (old != missingCode && !to.empty() && std::ranges::count(labels, to) == 0)
        labels[old] = to;
    std::ranges::replace(codes, old, codeOfLabel(labels, to));
    return {relabelledColumn(*column, std::move(labels), std::move(codes)), changed};
}

ColumnPtr gatheredColumn(const Column& column, std::span<const RowIndex> rows)
{
    if (column.isNumeric())
        return std::make_shared<Column>(column.sharedAttribute(), gatheredCells(column.numbers(), rows, missingNumber));
    return relabelledColumn(column, column.attribute().labels, gatheredCells(column.codes(), rows, missingCode));
}

Dataset gatheredRows(const Dataset& table, std::span<const RowIndex> rows)
{
    std::vector<ColumnPtr> columns(table.columnCount());
    parallelFor(columns.size(), [&](std::size_t index) { columns[index] = gatheredColumn(table.column(index), rows); });
    const Buffer<double> weights =
        table.weights().empty() ? Buffer<double>() : gatheredCells(table.weights(), rows, 1.0);
    return {std::move(columns), table.roles(), {weights.begin(), weights.end()}};
}

ColumnPtr concatenatedColumn(const Column& first, const Column& second)
{
    if (first.isNumeric()) {
        Buffer<double> numbers = copyOfCells(first.numbers());
        numbers.insert(numbers.end(), second.numbers().begin(), second.numbers().end());
        return std::make_shared<Column>(first.sharedAttribute(), std::move(numbers));
    }
    std::vector<std::string> labels = first.attribute().labels;
    LabelSet known;
    known.reserve(labels.size());
    for (const std::string& label : labels)
        addLabel(known, label);
    std::vector<Code> places;
    for (const std::string& label : second.attribute().labels) {
        places.push_back(addLabel(known, label));
        if (known.size() > labels.size())
            labels.push_back(label);
    }
    Buffer<Code> codes = copyOfCells(first.codes());
    codes.insert(codes.end(), second.codes().begin(), second.codes().end());
    recode(std::span(codes).subspan(first.size()), places);
    return relabelledColumn(first, std::move(labels), std::move(codes));
}

std::vector<double> parseClassCuts(const std::string& text)
{
    std::vector<double> cuts;
    for (const QString& part : QString::fromStdString(text).split(',')) {
        const std::optional<double> cut = parseNumber(part.trimmed().toStdString());
        if (!cut || (!cuts.empty() && *cut <= cuts.back()) || cuts.size() + 1 == maxTableClasses)
            throw UsageError(phrase("Cuts are rising numbers with commas between them, such as 18.5, 25, 30."));
        cuts.push_back(*cut);
    }
    return cuts;
}

ColumnPtr cutIntoClasses(const Column& column, std::span<const double> cuts)
{
    if (column.attribute().type != ColumnType::Numeric)
        throw Error(phrase("%1 is not numeric, so it cannot be cut into classes.", column.name()));
    // Models store these labels, so they are not translated.
    Attribute attribute{column.name(), ColumnType::Nominal, {"up to " + formatNumber(cuts.front())}, true};
    for (std::size_t cut = 1; cut < cuts.size(); ++cut)
        attribute.labels.push_back("over " + formatNumber(cuts[cut - 1]) + " to " + formatNumber(cuts[cut]));
    attribute.labels.push_back("over " + formatNumber(cuts.back()));
    Buffer<Code> codes(column.size());
    std::ranges::transform(column.numbers(), codes.begin(), [&](double number) {
        return std::isnan(number) ? missingCode
                                  : static_cast<Code>(std::ranges::lower_bound(cuts, number) - cuts.begin());
    });
    return std::make_shared<Column>(std::move(attribute), std::move(codes));
}

std::vector<double> quantileCuts(const Column& column, std::size_t classes)
{
    const std::span<const RowIndex> rising = column.risingRows();
    std::vector<double> cuts;
    for (std::size_t part = 1; part < classes && !rising.empty(); ++part) {
        // The smallest value with at least this share of the rows at or below it.
        const double cut = column.numbers()[rising[blockCount(part * rising.size(), classes) - 1]];
        if ((cuts.empty() || cut > cuts.back()) && cut < column.numbers()[rising.back()])
            cuts.push_back(cut);
    }
    return cuts;
}

Dataset withTypesOf(const Schema& schema, const Dataset& table)
{
    std::vector<std::shared_ptr<const Attribute>> wanted = schema.predictors;
    wanted.push_back(schema.target);
    const std::vector<std::string> names = table.columnNames();
    const NameIndex places(names);
    std::vector<ColumnPtr> columns = table.columns();
    for (const auto& attribute : wanted) {
        const std::optional<std::size_t> index = attribute ? places.find(attribute->name) : std::nullopt;
        if (index && columns[*index]->isNumeric() != attribute->isNumeric())
            columns[*index] = convertedColumn(columns[*index], attribute->type);
    }
    return withColumns(table, std::move(columns));
}

Dataset withColumns(const Dataset& table, std::vector<ColumnPtr> columns)
{
    std::vector roles(columns.size(), Role::Ignored);
    return {std::move(columns), std::move(roles), {table.weights().begin(), table.weights().end()}};
}

Dataset withColumn(const Dataset& table, std::size_t index, ColumnPtr column)
{
    std::vector<ColumnPtr> columns = table.columns();
    columns.resize(std::max(columns.size(), index + 1));
    columns[index] = std::move(column);
    return withColumns(table, std::move(columns));
}

} // namespace thymus
