#include "core/predict/single_case.h"

#include "core/base/text.h"
#include "core/io/edits/edit_recipe.h"
#include "core/io/output/text_escape.h"
#include "core/predict/new_rows_reader.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

ReadOptions caseReading(bool hasHeader)
{
    ReadOptions options;
    options.encoding = "UTF-8";
    options.header = hasHeader ? "yes" : "no";
    options.footer = "keep";
    options.skipLines = 0;
    return options;
}

} // namespace

std::vector<std::shared_ptr<const Attribute>> caseColumns(const TrainedModel& model)
{
    std::set<std::string> needed;
    for (const std::size_t predictor : predictorsReadBy(model)) {
        const std::string& name = model.schema->predictors[predictor]->name;
        std::ranges::copy(model.edits ? model.edits->sourcesOf(name) : std::vector{name},
                          std::inserter(needed, needed.end()));
    }
    std::vector<std::shared_ptr<const Attribute>> columns = matchOptionsFor(model).rawSchema(*model.schema).predictors;
    std::erase_if(columns, [&](const auto& column) { return !needed.contains(column->name); });
    return columns;
}

PredictedFile predictCase(const TrainedModel& model, const CaseValues& values, const Mapping& mapping,
                          const RunContext& context)
{
    const MatchOptions matching =
        matchOptionsFor(model, {.allowMissingColumns = true, .mapping = {{}, mapping.labels, mapping.remembered}});
    const Schema raw = matching.rawSchema(*model.schema);
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (const auto& [name, value] : values) {
        if (!trimmed(value).empty()) {
            names.push_back(name);
            cells.push_back(value);
        }
    }
    if (names.empty())
        throw Error(phrase("Give a value for at least one column."));
    const std::vector<std::string> known = columnNamesOf(raw);
    const std::vector<FoundColumn> found = findColumns(known, names, {});
    for (std::size_t place = 0; place < names.size(); ++place) {
        if (!found[place].column)
            throw UsageError(
                phrase("The model has no column \"%1\". Use one of: %2.", names[place], listedBriefly(known, 30)));
        names[place] = known[*found[place].column];
    }

    ReadOptions reading = readOptionsFor(model, caseReading(true));
    reading.separator = ",";
    reading.quote = "double";
    const std::string source = phrase("The case");
    LoadedTable table =
        NewRowsReader(TextBytes(csvLine(names) + csvLine(cells)), source, raw, reading, context).readAll();
    try {
        // Messages on the columns that a file lacks do not fit a case.
        MatchedRows matched = matchColumns(std::move(table), source, model.schema, matching, context.withOwnWarnings());
        matched.warn(source, context);
        const auto isUnknown = [](const ColumnMatch& match) { return match.isRead && !match.fileColumn; };
        if (const auto unknown = std::ranges::count_if(matched.predictors, isUnknown); unknown > 0)
            context.warn(
                phrase("Unknown columns: %1. They add no evidence, so the probability is less reliable.", unknown));
        return predictRows(model, std::move(matched), context);
    } catch (const AbsentColumns&) {
        throw Error(phrase("These values give none of the model's predictors. Give values for more columns."));
    }
}

CaseValues pastedCase(const TrainedModel& model, const std::string& text, const Mapping& mapping)
{
    const std::vector<std::string> wanted = Schema{caseColumns(model), {}}.predictorNames();
    const bool hasHeader = trimmed(text).find('\n') != std::string_view::npos;
    const std::string advice = phrase("Copy a line of column names with one line of values below it, or one line with "
                                      "a value for each of the %1 columns.",
                                      wanted.size());
    if (trimmed(text).empty())
        throw Error(phrase("There is no text to paste.") + ' ' + advice);
    ReadOptions reading = caseReading(hasHeader);
    if (text.find('\t') != std::string::npos)
        reading.separator = "tab";
    const OpenedTable table = openTable({TextBytes(text), {}, reading, RunContext(), wanted});
    std::vector<std::string> cells;
    std::size_t rows = 0;
    for (std::size_t part = 0; part < table.rows->partCount() && rows < 2; ++part) {
        table.rows->visit(part, [&](const CellBatch& batch) {
            rows += batch.rowCount;
            if (batch.rowCount > 0)
                cells.assign(batch.row(0).begin(), batch.row(0).end());
        });
    }
    CaseValues values;
    if (rows == 1 && (hasHeader || cells.size() == wanted.size())) {
        const std::vector<FoundColumn> found = findColumns(hasHeader ? table.columnNames() : wanted, wanted, mapping);
        for (std::size_t place = 0; place < wanted.size(); ++place) {
            if (found[place].column)
                values[wanted[place]] = trimmed(cells[*found[place].column]);
        }
    }
    if (values.empty())
        throw Error(phrase("The pasted text is not one case for this model.") + ' ' + advice);
    return values;
}

} // namespace thymus
