#include "core/predict/column_matching.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/absent_column.h"
#include "core/data/range_kernel.h"
#include "core/io/columns/spellings.h"
#include "core/io/columns/written_numbers.h"
#include "core/io/edits/edit_recipe.h"
#include "core/predict/new_rows_reader.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t unseenExamples = 5;
constexpr std::size_t absentNamesShown = 20;

std::vector<Code> placesAmong(const std::vector<std::string>& offered, const std::vector<std::string>& wanted,
                              NameIndex::KeyOf keyOf)
{
    const NameIndex index(offered, keyOf);
    std::vector<Code> places(wanted.size());
    std::ranges::transform(wanted, places.begin(), [&](const std::string& text) {
        const std::optional<std::size_t> place = index.find(text);
        return place ? static_cast<Code>(*place) : missingCode;
    });
    return places;
}

/// Spreadsheets and pandas turn the label 1 into 1.0, and 01 into 1.
template <NameIndex::KeyOf KeyOf>
std::string labelMatchKey(std::string_view label)
{
    constexpr std::size_t exactDigits = 15;
    const std::string key = KeyOf(label);
    const bool plain = key.size() <= exactDigits && key.find('e') == std::string::npos;
    const std::optional<double> number = plain ? parseWrittenNumber(key, '.') : std::nullopt;
    return number ? formatNumber(*number) : key;
}

/// One for each predictor, and last the class. No column of the file serves twice.
std::vector<ColumnMatch> matchNames(const Dataset& table, const Schema& schema)
{
    const std::vector<std::string> offered = table.columnNames();
    std::vector<std::string> wanted = schema.predictorNames();
    wanted.push_back(schema.target->name);
    const std::vector<Code> places = placesAmong(offered, wanted, looseName);
    std::vector<int> claims(offered.size());
    for (const Code place : places) {
        if (place != missingCode)
            ++claims[place];
    }
    std::vector<ColumnMatch> matches;
    for (std::size_t index = 0; index < wanted.size(); ++index) {
        const Code place = places[index];
        matches.push_back({wanted[index]});
        if (place != missingCode && (claims[place] == 1 || offered[place] == wanted[index]))
            matches.back().fileColumn = place;
    }
    return matches;
}

void addUnseenExample(ColumnMatch& match, const std::string& label)
{
    if (match.unseenLabels.size() < unseenExamples && std::ranges::count(match.unseenLabels, label) == 0)
        match.unseenLabels.push_back(label);
}

Buffer<Code> translatedCodes(const Column& column, const Attribute& attribute, ColumnMatch& match)
{
    const std::vector<std::string>& labels = column.attribute().labels;
    // A model without a reading was trained with blanks and underscores counting as differences.
    const std::vector<Code> places =
        placesAmong(attribute.labels, labels, attribute.reading ? labelMatchKey<wordKey> : labelMatchKey<spellingKey>);
    const std::span<const Code> given = column.codes();
    Buffer<Code> codes(given.size());
    for (std::size_t row = 0; row < codes.size(); ++row) {
        codes[row] = given[row] == missingCode ? missingCode : places[given[row]];
        if (codes[row] != missingCode || given[row] == missingCode)
            continue;
        codes[row] = unseenCode;
        ++match.unseenCells;
        addUnseenExample(match, labels[given[row]]);
    }
    return codes;
}

ColumnPtr matchedColumn(const Dataset& table, const std::shared_ptr<const Attribute>& attribute, ColumnMatch& match,
                        const std::string& fileName)
{
    if (!match.fileColumn)
        return absentColumn(*attribute, table.rowCount());

    const ColumnPtr& column = table.columns()[*match.fileColumn];
    // New texts are not matched with those of the training rows.
    if (column->attribute() == *attribute || (attribute->isText() && column->attribute().isText()))
        return column;
    if (column->isNumeric() != attribute->isNumeric())
        throw Error(phrase("%1: column \"%2\" is %3 here, but was %4 in training.", fileName, column->name(),
                           typeKey(column->attribute().type), typeKey(attribute->type)));
    if (attribute->isNumeric())
        return std::make_shared<const Column>(attribute,
                                              Buffer<double>(column->numbers().begin(), column->numbers().end()));
    return std::make_shared<const Column>(attribute, translatedCodes(*column, *attribute, match));
}

void inspectCells(const Column& column, const ValueRanges::value_type& range, ColumnMatch& match)
{
    for (std::size_t row = 0; row < column.size() && !match.hasValues; ++row)
        match.hasValues = !column.isMissing(row);
    if (!range || range->first == range->second)
        return;
    const double width = range->second - range->first;
    const auto isFar = [low = range->first - width, high = range->second + width](double number) {
        return number < low || number > high;
    };
    if (const NumberRange found = rangeOf(column.numbers()); isFar(found.low) || isFar(found.high))
        match.farCells = std::ranges::count_if(column.numbers(), isFar);
    if (match.farCells == 0)
        return;
    const ColumnType type = column.attribute().type;
    match.farExample = valueText(type, *std::ranges::find_if(column.numbers(), isFar));
    match.trainingRange = phrase("%1 to %2", valueText(type, range->first), valueText(type, range->second));
}

void checkAbsentPredictors(std::span<const ColumnMatch> predictors, const std::string& fileName,
                           const MatchOptions& options, const RunContext& context)
{
    std::vector<std::string> absent;
    for (const ColumnMatch& match : predictors) {
        if (match.fileColumn)
            continue;
        absent.push_back('"' + match.name + '"');
        if (const auto sources = options.edits ? options.edits->sourcesOf(match.name) : std::vector{match.name};
            sources != std::vector{match.name})
            absent.back() += ' ' + phrase("(made from %1)", joined(sources));
    }
    if (absent.empty())
        return;
    const std::string names = listedBriefly(absent, absentNamesShown);
    if (absent.size() == predictors.size())
        throw Error(phrase("%1 has none of the model's predictors: %2. Check that it is the right file and that its "
                           "first row names the columns.",
                           fileName, names));
    if (!options.allowMissingColumns)
        throw Error(phrase("%1 lacks what the model needs: %2. Add or rename the columns, or choose to treat them as "
                           "missing (--allow-missing-columns).",
                           fileName, names));
    context.warn(phrase("%1 lacks these predictors, so they add no evidence: %2.", fileName, names));
}

} // namespace

Schema MatchOptions::rawSchema(const Schema& schema) const
{
    return edits ? edits->rawSchema(schema) : schema;
}

void ColumnMatches::add(const ColumnMatches& later)
{
    if (fileColumns.empty()) {
        *this = later;
        return;
    }
    const auto addCounts = [](ColumnMatch& match, const ColumnMatch& more) {
        match.unseenCells += more.unseenCells;
        match.hasValues = match.hasValues || more.hasValues;
        if (match.farCells == 0) {
            match.farExample = more.farExample;
            match.trainingRange = more.trainingRange;
        }
        match.farCells += more.farCells;
        for (const std::string& label : more.unseenLabels)
            addUnseenExample(match, label);
    };
    for (std::size_t index = 0; index < predictors.size(); ++index)
        addCounts(predictors[index], later.predictors[index]);
    addCounts(target, later.target);
    rowCount += later.rowCount;
}

bool ColumnMatches::isBlank(const ColumnMatch& match) const
{
    // A few rows may well all lack a value.
    constexpr std::size_t leastRows = 5;
    return match.fileColumn && !match.hasValues && rowCount >= leastRows && match.name != target.name;
}

bool ColumnMatches::isInTrouble(const ColumnMatch& match) const
{
    return !match.fileColumn || match.unseenCells > 0 || match.farCells > 0 || isBlank(match);
}

void ColumnMatches::warn(const std::string& fileName, const RunContext& context) const
{
    for (const ColumnMatch& match : predictors) {
        if (match.unseenCells > 0)
            context.warn(phrase("%1: \"%2\" has values that the model has not seen (cells: %3, such as %4).", fileName,
                                match.name, match.unseenCells, joined(match.unseenLabels)));
        if (match.farCells > 0)
            context.warn(phrase("%1: \"%2\" has values far outside its training range of %3 (cells: %4, such as %5). "
                                "Check its unit: predictions for those rows are not reliable.",
                                fileName, match.name, match.trainingRange, match.farCells, match.farExample));
        if (isBlank(match))
            context.warn(phrase("%1: \"%2\" is blank in every row, and a model can take a blank as evidence. If it was "
                                "not measured, remove the column and allow missing columns.",
                                fileName, match.name));
    }
    if (target.unseenCells > 0)
        context.warn(
            phrase("%1: rows of a class that the model has not seen are left out of the scores (rows: %2, such "
                   "as %3).",
                   fileName, target.unseenCells, joined(target.unseenLabels)));
}

std::vector<std::string> ColumnMatches::unusedColumns() const
{
    std::vector<bool> used(fileColumns.size());
    for (const ColumnMatch& match : predictors) {
        if (match.fileColumn)
            used[*match.fileColumn] = true;
    }
    std::vector<std::string> names;
    for (std::size_t column = 0; column < used.size(); ++column) {
        if (!used[column] && target.fileColumn != column)
            names.push_back(fileColumns[column]);
    }
    return names;
}

std::size_t ColumnMatches::columnsInTrouble() const
{
    return (target.unseenCells > 0 ? 1 : 0) +
           std::ranges::count_if(predictors, [this](const ColumnMatch& match) { return isInTrouble(match); });
}

std::string ColumnMatches::summary() const
{
    std::size_t found = 0;
    std::size_t unseen = target.unseenCells;
    std::vector<std::string> far;
    std::vector<std::string> blank;
    for (const ColumnMatch& match : predictors) {
        if (match.farCells > 0 || isBlank(match))
            (match.farCells > 0 ? far : blank).push_back(match.name);
        found += match.fileColumn ? 1 : 0;
        unseen += match.unseenCells;
    }
    return phrase("Predictors found by name: %1 of %2. Other columns kept: %3. Cells with unseen values: %4.", found,
                  predictors.size(), unusedColumns().size(), unseen) +
           (far.empty() ? "" : ' ' + phrase("Far outside the training range: %1.", listedBriefly(far))) +
           (blank.empty() ? "" : ' ' + phrase("Blank in every row: %1.", listedBriefly(blank)));
}

Table ColumnMatches::matchTable() const
{
    Table lines{
        .title = phrase("How the columns matched"),
        .header = {phrase("In the model"), phrase("In the file"), phrase("Unseen values"), phrase("Unseen cells")},
        .textColumns = 3};
    std::vector<ColumnMatch> matches = predictors;
    if (target.fileColumn)
        matches.push_back(target);
    std::ranges::stable_partition(matches, [this](const ColumnMatch& match) { return isInTrouble(match); });
    for (const ColumnMatch& match : matches) {
        const std::string values = match.farCells > 0
                                       ? phrase("Such as %1; training had %2", match.farExample, match.trainingRange)
                                   : isBlank(match) ? phrase("(blank in every row)")
                                                    : joined(match.unseenLabels);
        lines.rows.push_back({match.name, match.fileColumn ? fileColumns[*match.fileColumn] : phrase("(absent)"),
                              values, std::to_string(isBlank(match) ? rowCount : match.unseenCells + match.farCells)});
    }
    for (const std::string& name : unusedColumns())
        lines.rows.push_back({phrase("(not used)"), name, {}, {}});
    return lines;
}

MatchedRows matchColumns(LoadedTable table, const std::string& fileName, std::shared_ptr<const Schema> schema,
                         const MatchOptions& options, const RunContext& context)
{
    const Dataset dataset = options.edits ? options.edits->apply(table.dataset, *schema, context) : table.dataset;
    const std::size_t predictors = schema->predictors.size();
    std::vector<ColumnMatch> matches = matchNames(dataset, *schema);
    checkAbsentPredictors(std::span(matches).first(predictors), fileName, options, context);

    std::vector<ColumnPtr> columns(matches.size());
    parallelFor(columns.size(), [&](std::size_t index) {
        context.throwIfStopped();
        const auto& attribute = index < predictors ? schema->predictors[index] : schema->target;
        columns[index] = matchedColumn(dataset, attribute, matches[index], fileName);
        inspectCells(*columns[index], index < options.ranges.size() ? options.ranges[index] : std::nullopt,
                     matches[index]);
    });
    std::vector<Code> labels(columns.back()->codes().begin(), columns.back()->codes().end());
    std::ranges::replace(labels, unseenCode, missingCode);
    ColumnMatch target = std::move(matches.back());
    columns.pop_back();
    matches.pop_back();

    DataView rows(std::move(schema), std::move(columns), std::move(labels),
                  {dataset.weights().begin(), dataset.weights().end()});
    return {{dataset.columnNames(), std::move(matches), std::move(target), dataset.rowCount()},
            std::move(rows),
            std::move(table)};
}

MatchedRows readMatching(const std::filesystem::path& path, std::shared_ptr<const Schema> schema,
                         const ReadOptions& readOptions, const MatchOptions& options, const RunContext& context)
{
    const std::string fileName = path.filename().string();
    LoadedTable table = NewRowsReader(path, options.rawSchema(*schema), readOptions, context).readAll();
    MatchedRows matched = matchColumns(std::move(table), fileName, std::move(schema), options, context);
    matched.warn(fileName, context);
    return matched;
}

} // namespace thymus
