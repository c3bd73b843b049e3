#include "core/predict/column_matching.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/option_hint.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/absent_column.h"
#include "core/data/range_kernel.h"
#include "core/eval/trained_model.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edit_recipe.h"
#include "core/predict/label_matching.h"
#include "core/predict/new_rows_reader.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t unseenLabelsKept = 50;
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

/// A file's table whose columns have the names by which the model knows them.
struct RenamedTable {
    Dataset dataset;
    /// By column, where the file has another name.
    std::map<std::size_t, std::string> fileNames = {};
    /// By the model's name, where the match is ambiguous.
    std::map<std::string, std::vector<std::string>> candidates = {};
};

RenamedTable withModelNames(const Dataset& table, const Schema& raw, const Mapping& mapping)
{
    const std::vector<std::string> offered = table.columnNames();
    const std::vector<std::string> wanted = columnNamesOf(raw);
    const std::vector<FoundColumn> found = findColumns(offered, wanted, mapping);
    std::vector<std::string> names = offered;
    // A column that the mapping has displaced must not pass for the model's.
    for (std::string& name : names) {
        if (!mapping.remembered && mapping.columns.contains(name))
            name = phrase("%1 (not used)", name);
    }
    RenamedTable renamed;
    for (std::size_t place = 0; place < wanted.size(); ++place) {
        if (found[place].column)
            names[*found[place].column] = wanted[place];
        else if (!found[place].candidates.empty())
            renamed.candidates[wanted[place]] = found[place].candidates;
    }
    std::vector<ColumnPtr> columns = table.columns();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (names[column] != offered[column]) {
            columns[column] = renamedColumn(*columns[column], names[column]);
            renamed.fileNames[column] = offered[column];
        }
    }
    renamed.dataset = withColumns(table, std::move(columns));
    return renamed;
}

/// One for each predictor, and last the class.
std::vector<ColumnMatch> matchNames(const RenamedTable& table, const Schema& schema, const MatchOptions& options)
{
    std::unordered_map<std::string_view, std::size_t> places;
    for (std::size_t column = 0; column < table.dataset.columnCount(); ++column)
        places.emplace(table.dataset.column(column).name(), column);
    std::vector<ColumnMatch> matches;
    for (const std::string& name : columnNamesOf(schema)) {
        const std::size_t index = matches.size();
        ColumnMatch& match = matches.emplace_back(ColumnMatch{name});
        match.isRead = !options.predictorsRead || index == schema.predictors.size() ||
                       std::ranges::binary_search(*options.predictorsRead, index);
        if (const auto place = places.find(name); place != places.end())
            match.fileColumn = place->second;
        else if (const auto candidates = table.candidates.find(name); candidates != table.candidates.end())
            match.candidates = candidates->second;
    }
    return matches;
}

std::string unseenExamples(const ColumnMatch& match)
{
    return listedBriefly(match.unseenLabels, 5);
}

void addUnseenExample(ColumnMatch& match, const std::string& label)
{
    if (match.unseenLabels.size() < unseenLabelsKept && std::ranges::count(match.unseenLabels, label) == 0)
        match.unseenLabels.push_back(label);
}

/// Changes the model's code for each of the file's `labels` that the user has mapped.
void followLabelMapping(const Mapping& mapping, const Attribute& attribute, const std::vector<std::string>& labels,
                        std::vector<Code>& places)
{
    const auto mapped = mapping.labels.find(attribute.name);
    if (mapped == mapping.labels.end())
        return;
    const NameIndex::KeyOf keyOf = labelMatchKeyOf(attribute);
    for (const auto& [inFile, inModel] : mapped->second) {
        const auto known = std::ranges::find(attribute.labels, inModel);
        if (known == attribute.labels.end())
            continue;
        const std::string key = keyOf(inFile);
        for (std::size_t label = 0; label < labels.size(); ++label) {
            // A label that the mapping names exactly keeps its own entry, as "a" does beside "A".
            const bool unseen = places[label] == missingCode;
            if (labels[label] == inFile
                    ? unseen || !mapping.remembered
                    : unseen && !mapped->second.contains(labels[label]) && keyOf(labels[label]) == key)
                places[label] = static_cast<Code>(known - attribute.labels.begin());
        }
    }
}

Buffer<Code> translatedCodes(const Column& column, const Attribute& attribute, const Mapping& mapping,
                             ColumnMatch& match)
{
    const std::vector<std::string>& labels = column.attribute().labels;
    std::vector<Code> places = placesAmong(attribute.labels, labels, labelMatchKeyOf(attribute));
    followLabelMapping(mapping, attribute, labels, places);
    std::vector<bool> noted(labels.size());
    const std::span<const Code> given = column.codes();
    Buffer<Code> codes(given.size());
    for (std::size_t row = 0; row < codes.size(); ++row) {
        codes[row] = given[row] == missingCode ? missingCode : places[given[row]];
        if (codes[row] != missingCode || given[row] == missingCode)
            continue;
        codes[row] = unseenCode;
        ++match.unseenCells;
        if (!noted[given[row]])
            addUnseenExample(match, labels[given[row]]);
        noted[given[row]] = true;
    }
    return codes;
}

ColumnPtr matchedColumn(const Dataset& table, const std::shared_ptr<const Attribute>& attribute, const Mapping& mapping,
                        ColumnMatch& match, const std::string& fileName)
{
    if (!match.fileColumn)
        return absentColumn(*attribute, table.rowCount());

    const ColumnPtr& column = table.columns()[*match.fileColumn];
    // New texts are not matched with those of the training rows.
    if ((column->attribute() == *attribute && !mapping.labels.contains(attribute->name)) ||
        (attribute->isText() && column->attribute().isText()))
        return column;
    if (column->isNumeric() != attribute->isNumeric())
        throw Error(phrase("%1: column \"%2\" is %3 here, but was %4 in training.", fileName, column->name(),
                           typeKey(column->attribute().type), typeKey(attribute->type)));
    if (attribute->isNumeric())
        return std::make_shared<const Column>(attribute,
                                              Buffer<double>(column->numbers().begin(), column->numbers().end()));
    return std::make_shared<const Column>(attribute, translatedCodes(*column, *attribute, mapping, match));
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

void checkAbsentPredictors(std::span<const ColumnMatch> predictors, const Dataset& file, const std::string& fileName,
                           const MatchOptions& options, const RunContext& context)
{
    std::vector<std::string> absent;
    for (const ColumnMatch& match : predictors) {
        if (match.fileColumn || !match.isRead)
            continue;
        absent.push_back('"' + match.name + '"');
        if (!match.candidates.empty()) {
            absent.back() += ' ' + phrase("(ambiguous match with %1)", joined(match.candidates));
        } else if (const auto sources = options.edits ? options.edits->sourcesOf(match.name) : std::vector{match.name};
                   sources != std::vector{match.name}) {
            absent.back() += ' ' + phrase("(made from %1)", joined(sources));
        }
    }
    if (absent.empty())
        return;
    const std::string names = listedBriefly(absent, absentNamesShown);
    if (std::ssize(absent) == std::ranges::count(predictors, true, &ColumnMatch::isRead)) {
        throw AbsentColumns(
            phrase("%1 has none of the model's predictors: %2. Check that it is the right file and that "
                   "its first row names the columns. Columns with other names can be matched by hand%3.",
                   fileName, names, optionHint("predict --map")),
            file.columnNames());
    }
    if (!options.allowMissingColumns) {
        throw AbsentColumns(phrase("%1 lacks what the model needs: %2. Add the columns, match them by hand%3, or treat "
                                   "them as missing%4.",
                                   fileName, names, optionHint("predict --map"), optionHint("--allow-missing-columns")),
                            file.columnNames());
    }
    context.warn(phrase("%1 lacks these predictors, so they add no evidence: %2.", fileName, names));
}

} // namespace

MatchOptions matchOptionsFor(const TrainedModel& model, MatchOptions options)
{
    options.edits = model.edits;
    options.ranges = model.ranges;
    options.predictorsRead = model.model->predictorsRead();
    return options;
}

std::vector<std::size_t> predictorsReadBy(const TrainedModel& model)
{
    std::vector<std::size_t> all(model.schema->predictors.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    return model.model->predictorsRead().value_or(all);
}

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
    return match.isRead && match.fileColumn && !match.hasValues && rowCount >= leastRows && match.name != target.name;
}

bool ColumnMatches::isInTrouble(const ColumnMatch& match) const
{
    return (match.isRead && !match.fileColumn) || match.unseenCells > 0 || match.farCells > 0 || isBlank(match);
}

void ColumnMatches::warn(const std::string& fileName, const RunContext& context) const
{
    for (const ColumnMatch& match : predictors) {
        if (match.unseenCells > 0)
            context.warn(phrase("%1: \"%2\" has values that the model has not seen (cells: %3, such as %4).", fileName,
                                match.name, match.unseenCells, unseenExamples(match)));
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
                   fileName, target.unseenCells, unseenExamples(target)));
    if (!target.candidates.empty())
        context.warn(
            phrase("%1: the predictions are not scored, because the class \"%2\" has an ambiguous match with %3.",
                   fileName, target.name, joined(target.candidates)));
}

std::vector<std::size_t> ColumnMatches::unusedPlaces() const
{
    std::vector<bool> used(fileColumns.size());
    for (const ColumnMatch& match : predictors) {
        if (match.fileColumn)
            used[*match.fileColumn] = true;
    }
    std::vector<std::size_t> places;
    for (std::size_t column = 0; column < used.size(); ++column) {
        if (!used[column] && target.fileColumn != column)
            places.push_back(column);
    }
    return places;
}

std::vector<std::string> ColumnMatches::unusedColumns() const
{
    const std::vector<std::size_t> places = unusedPlaces();
    std::vector<std::string> names(places.size());
    std::ranges::transform(places, names.begin(), [this](std::size_t column) { return fileColumns[column]; });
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
    std::vector<std::string> renamed;
    for (const ColumnMatch& match : predictors) {
        if (!match.isRead)
            continue;
        if (match.fileColumn && looseName(fileColumns[*match.fileColumn]) != looseName(match.name))
            renamed.push_back(phrase("%1 as %2", fileColumns[*match.fileColumn], match.name));
        if (match.farCells > 0 || isBlank(match))
            (match.farCells > 0 ? far : blank).push_back(match.name);
        found += match.fileColumn ? 1 : 0;
        unseen += match.unseenCells;
    }
    return phrase("Predictors found: %1 of %2. Other columns kept: %3. Cells with unseen values: %4.", found,
                  std::ranges::count(predictors, true, &ColumnMatch::isRead), unusedPlaces().size(), unseen) +
           (renamed.empty() ? "" : ' ' + phrase("Read %1.", listedBriefly(renamed, 5))) +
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
        const std::string values =
            !match.isRead               ? phrase("(removed by attribute selection)")
            : !match.candidates.empty() ? phrase("(ambiguous match with %1)", joined(match.candidates))
            : match.farCells > 0        ? phrase("Such as %1; training had %2", match.farExample, match.trainingRange)
            : isBlank(match)            ? phrase("(blank in every row)")
                                        : unseenExamples(match);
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
    RenamedTable renamed = withModelNames(table.dataset, options.rawSchema(*schema), options.mapping);
    if (options.edits)
        renamed.dataset = options.edits->apply(renamed.dataset, *schema, context);
    const Dataset& dataset = renamed.dataset;
    const std::size_t predictors = schema->predictors.size();
    std::vector<ColumnMatch> matches = matchNames(renamed, *schema, options);
    checkAbsentPredictors(std::span(matches).first(predictors), table.dataset, fileName, options, context);

    std::vector<ColumnPtr> columns(matches.size());
    parallelFor(columns.size(), [&](std::size_t index) {
        context.throwIfStopped();
        const auto& attribute = index < predictors ? schema->predictors[index] : schema->target;
        if (!matches[index].isRead) {
            columns[index] = absentColumn(*attribute, dataset.rowCount());
            return;
        }
        columns[index] = matchedColumn(dataset, attribute, options.mapping, matches[index], fileName);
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
    std::vector<std::string> fileColumns = dataset.columnNames();
    for (const auto& [column, name] : renamed.fileNames)
        fileColumns[column] = name;
    return {{std::move(fileColumns), std::move(matches), std::move(target), dataset.rowCount()},
            std::move(rows),
            std::move(table)};
}

MatchedRows readMatching(const std::filesystem::path& path, std::shared_ptr<const Schema> schema,
                         const ReadOptions& readOptions, const MatchOptions& options, const RunContext& context)
{
    const std::string fileName = path.filename().string();
    LoadedTable table =
        NewRowsReader(path, options.rawSchema(*schema), readOptions, context, options.mapping).readAll();
    MatchedRows matched = matchColumns(std::move(table), fileName, std::move(schema), options, context);
    matched.warn(fileName, context);
    return matched;
}

} // namespace thymus
