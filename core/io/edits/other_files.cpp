#include "core/io/edits/other_files.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/edits/column_edits.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace thymus {
namespace {

bool hasNoValues(const Column& column)
{
    return column.isNumeric() ? std::ranges::all_of(column.numbers(), [](double number) { return std::isnan(number); })
                              : column.attribute().labels.empty();
}

/// The columns that it shares with `like` are read as those were. Its layout is guessed anew.
LoadedTable readOtherFile(const std::filesystem::path& path, const std::vector<const Column*>& like,
                          const ReadOptions& given, Findings& findings, const RunContext& context)
{
    ReadOptions options;
    options.header = given.header == "no" && like.size() > 1 ? "no" : "";
    options.badRows = given.badRows;
    options.missing = given.missing;
    options.notMissing = given.notMissing;
    std::vector<const Attribute*> attributes;
    for (const Column* column : like) {
        if (!hasNoValues(*column))
            attributes.push_back(&column->attribute());
    }
    LoadedTable other = readTableColumns(path, options, attributes, context);
    for (const Finding& finding : other.findings) {
        if (finding.level == Finding::Level::Warning)
            findings.push_back({finding.level, path.filename().string() + ": " + finding.text});
    }
    return other;
}

ColumnPtr blankColumnLike(const Column& column, std::size_t rows)
{
    if (column.isNumeric())
        return std::make_shared<Column>(column.sharedAttribute(), Buffer<double>(rows, missingNumber));
    return std::make_shared<Column>(column.sharedAttribute(), Buffer<Code>(rows, missingCode));
}

std::vector<double> appendedWeights(const Dataset& first, const Dataset& second)
{
    if (first.weights().empty() && second.weights().empty())
        return {};
    std::vector<double> weights(first.rowCount() + second.rowCount(), 1);
    std::ranges::copy(first.weights(), weights.begin());
    std::ranges::copy(second.weights(), std::span(weights).subspan(first.rowCount()).begin());
    return weights;
}

/// For each row of `key`, the row of `other` with the same value.
template <class KeyOf>
std::vector<RowIndex> rowsWithSameKey(const Column& key, const Column& other, const std::string& file, KeyOf keyOf)
{
    std::unordered_map<decltype(keyOf(key, 0)), RowIndex> rowOfKey(other.size());
    for (RowIndex row = 0; row < other.size(); ++row) {
        if (!other.isMissing(row) && !rowOfKey.emplace(keyOf(other, row), row).second) {
            throw Error(phrase("%1 has %2 in %3 twice, in rows %4 and %5. Join on a column whose values do not repeat "
                               "in that file.",
                               file, quotedBriefly(other.cellText(row)), other.name(), rowOfKey[keyOf(other, row)] + 1,
                               row + 1));
        }
    }
    std::vector<RowIndex> rows(key.size());
    parallelBlocks(rows.size(), 65'536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            const auto found = key.isMissing(row) ? rowOfKey.end() : rowOfKey.find(keyOf(key, row));
            rows[row] = found == rowOfKey.end() ? noRow : found->second;
        }
    });
    return rows;
}

} // namespace

AppendedTable appendFile(const Dataset& table, const std::filesystem::path& path, const ReadOptions& options,
                         Findings& findings, const RunContext& context)
{
    std::vector<const Column*> like(table.columnCount());
    std::ranges::transform(table.columns(), like.begin(), [](const ColumnPtr& column) { return column.get(); });
    const LoadedTable other = readOtherFile(path, like, options, findings, context);

    std::vector<ColumnPtr> upper = table.columns();
    std::vector<ColumnPtr> lower(upper.size());
    for (const ColumnPtr& column : other.dataset.columns()) {
        if (const std::optional<std::size_t> index = table.find(column->name()); index && !lower[*index]) {
            lower[*index] = column;
        } else {
            upper.emplace_back();
            lower.push_back(column);
        }
    }
    const std::string file = path.filename().string();
    if (upper.size() == table.columnCount() + other.dataset.columnCount())
        throw Error(phrase("%1 has none of this table's columns. It has: %2.", file,
                           listedBriefly(other.dataset.columnNames())));
    std::vector<std::string> unmatched;
    for (std::size_t index = 0; index < upper.size(); ++index) {
        if (!upper[index] || !lower[index])
            unmatched.push_back((upper[index] ? upper[index] : lower[index])->name());
    }
    if (!unmatched.empty()) {
        findings.push_back({Finding::Level::Warning,
                            phrase("These columns are not in both this table and %1, so some rows lack them: %2.", file,
                                   listedBriefly(unmatched))});
    }

    parallelFor(upper.size(), [&](std::size_t index) {
        context.throwIfStopped();
        if (!lower[index])
            lower[index] = blankColumnLike(*upper[index], other.dataset.rowCount());
        else if (!upper[index] || hasNoValues(*upper[index]))
            upper[index] = blankColumnLike(*lower[index], table.rowCount());
        const Attribute& attribute = upper[index]->attribute();
        upper[index] = concatenatedColumn(*upper[index],
                                          *respelledColumn(convertedColumn(lower[index], attribute.type), attribute));
    });
    std::vector roles(upper.size(), Role::Ignored);
    return {{std::move(upper), std::move(roles), appendedWeights(table, other.dataset)}, other.cells};
}

JoinedColumns joinFile(const Column& key, const std::filesystem::path& path, const ReadOptions& options,
                       Findings& findings, const RunContext& context)
{
    const Dataset other = readOtherFile(path, {&key}, options, findings, context).dataset;
    const std::string file = path.filename().string();
    const std::optional<std::size_t> otherKey = other.find(key.name());
    if (!otherKey)
        throw Error(
            phrase("%1 has no column \"%2\". It has: %3.", file, key.name(), listedBriefly(other.columnNames())));

    const auto number = [](const Column& column, std::size_t row) { return column.numbers()[row] + 0.0; };
    const auto label = [](const Column& column, std::size_t row) -> std::string_view {
        return column.attribute().labels[column.codes()[row]];
    };
    const ColumnPtr sameType = convertedColumn(
        other.columns()[*otherKey], hasNoValues(key) ? other.column(*otherKey).attribute().type : key.attribute().type);
    const ColumnPtr sameSpelling = respelledColumn(sameType, key.attribute());
    const Column& values = *sameSpelling;
    const std::vector<RowIndex> rows =
        values.isNumeric() ? rowsWithSameKey(key, values, file, number) : rowsWithSameKey(key, values, file, label);
    JoinedColumns joined{other.columns(), rows.size() - static_cast<std::size_t>(std::ranges::count(rows, noRow))};
    joined.columns.erase(joined.columns.begin() + static_cast<std::ptrdiff_t>(*otherKey));
    parallelFor(joined.columns.size(), [&](std::size_t index) {
        context.throwIfStopped();
        joined.columns[index] = gatheredColumn(*joined.columns[index], rows);
    });
    return joined;
}

std::string joinedName(const std::string& name, const std::filesystem::path& path)
{
    return name + " (" + path.stem().string() + ')';
}

} // namespace thymus
