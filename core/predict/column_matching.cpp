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
            match.addUnseenExample(labels[given[row]]);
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
