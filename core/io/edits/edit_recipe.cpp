#include "core/io/edits/edit_recipe.h"

#include "core/base/error.h"
#include "core/base/json_lists.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edit_text.h"
#include "core/io/edits/expression.h"
#include "core/io/edits/other_files.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

/// The columns that a step writes, in the order of its `writes`.
std::vector<ColumnPtr> replayedColumns(const AppliedEdit& step, const Dataset& table, const RunContext& context)
{
    const TableEdit& edit = step.edit;
    if (edit.kind == TableEdit::Kind::Derive)
        return {computeColumn(table, edit.subject, step.writes[0], context)};
    const ColumnPtr& input = table.columns()[*table.find(step.reads[0])];
    if (edit.kind == TableEdit::Kind::Rename)
        return {renamedColumn(*input, step.writes[0])};
    if (edit.kind == TableEdit::Kind::Recode)
        return {recodedColumn(input, edit.subject, edit.value).column};

    if (std::error_code absent; !std::filesystem::exists(edit.subject, absent)) {
        throw Error(phrase(
            "The model joins %1, which is no longer there. Put it back, or add these columns to the new rows: %2.",
            edit.subject, listedBriefly(step.writes)));
    }
    Findings findings;
    ReadOptions options;
    options.missing = step.missingMarkers;
    const JoinedColumns joined = joinFile(*input, edit.subject, options, findings, context);
    if (joined.matchedRows < table.rowCount()) {
        context.warn(phrase("Rows that have no match in %1, and so lack its columns: %2.",
                            std::filesystem::path(edit.subject).filename().string(),
                            table.rowCount() - joined.matchedRows));
    }
    std::vector<ColumnPtr> columns;
    for (const std::string& name : step.writes) {
        auto found = std::ranges::find(joined.columns, name, &Column::name);
        if (found == joined.columns.end())
            found = std::ranges::find(joined.columns, name,
                                      [&](const ColumnPtr& one) { return joinedName(one->name(), edit.subject); });
        if (found == joined.columns.end())
            throw Error(phrase("%1 no longer has the column \"%2\", which the model needs.", edit.subject, name));
        columns.push_back(renamedColumn(**found, name));
    }
    return columns;
}

Dataset afterReplaying(const AppliedEdit& step, Dataset table, const RunContext& context)
{
    const auto has = [&table](const std::string& name) { return table.find(name).has_value(); };
    if (step.edit.kind == TableEdit::Kind::Join && std::ranges::all_of(step.writes, has))
        return table;
    if (std::ranges::all_of(step.reads, has)) {
        for (const ColumnPtr& column : replayedColumns(step, table, context))
            table = withColumn(table, table.find(column->name()).value_or(table.columnCount()), column);
    } else if (const std::optional<std::size_t> raw = table.find(step.writes[0]); raw && step.replaces) {
        // The raw values must not pass for edited ones.
        table = withColumn(table, *raw, renamedColumn(table.column(*raw), phrase("%1 (unedited)", step.writes[0])));
    }
    return table;
}

} // namespace

std::shared_ptr<const EditRecipe> EditRecipe::of(const EditedTable* table, const Schema& schema)
{
    if (table == nullptr)
        return nullptr;
    const EditedTable& edited = *table;
    const auto recipe = std::make_shared<EditRecipe>();
    const std::vector<std::string> predictors = schema.predictorNames();
    std::set<std::string> needed(predictors.begin(), predictors.end());
    needed.insert(schema.target->name);
    recipe->m_steps = editsBehind(edited.applied, needed);
    recipe->m_classCuts = edited.classCuts;
    recipe->m_inputs.target = schema.target;

    std::set<std::string> read;
    if (!edited.classCuts.empty())
        read.insert(schema.target->name);
    for (AppliedEdit& step : recipe->m_steps) {
        read.insert(step.reads.begin(), step.reads.end());
        if (namesFile(step.edit))
            step.edit.subject = normalPath(absolutePath(step.edit.subject)).string();
    }
    for (const auto& source : edited.sourceAttributes) {
        if (!read.contains(source->name) || !needed.contains(source->name))
            continue;
        // Texts may be people's names, and reading does not need them.
        Attribute input = *source;
        if (input.isText())
            input.labels.clear();
        recipe->m_inputs.predictors.push_back(std::make_shared<Attribute>(std::move(input)));
    }
    return recipe->m_steps.empty() && recipe->m_classCuts.empty() ? nullptr : recipe;
}

Schema EditRecipe::rawSchema(const Schema& schema) const
{
    const auto isInput = [this](const auto& attribute) {
        return std::ranges::count(m_inputs.predictors, attribute->name, &Attribute::name) > 0;
    };
    Schema raw{m_inputs.predictors, isInput(schema.target) ? nullptr : schema.target};
    std::ranges::remove_copy_if(schema.predictors, std::back_inserter(raw.predictors), isInput);
    return raw;
}

Dataset EditRecipe::apply(const Dataset& raw, const Schema& schema, const RunContext& context) const
{
    Dataset table = raw;
    for (const auto& input : m_inputs.predictors) {
        if (const std::optional<std::size_t> index = table.find(input->name))
            table = withColumn(table, *index, respelledColumn(table.columns()[*index], *input));
    }
    for (const AppliedEdit& step : m_steps)
        table = afterReplaying(step, std::move(table), context);
    if (const auto target = table.find(schema.target->name); target && !m_classCuts.empty())
        table = withColumn(table, *target,
                           cutIntoClasses(*convertedColumn(table.columns()[*target], ColumnType::Numeric),
                                          parseClassCuts(m_classCuts)));

    // The type of an edit's result depends on its rows, and the user may have changed it.
    return withTypesOf(schema, table);
}

std::vector<std::string> EditRecipe::sourcesOf(const std::string& name) const
{
    std::set<std::string> names{name};
    editsBehind(m_steps, names);
    return {names.begin(), names.end()};
}

bool EditRecipe::readsFiles() const
{
    return std::ranges::any_of(m_steps, namesFile, &AppliedEdit::edit);
}

Json EditRecipe::toJson() const
{
    const auto stepJson = [](const AppliedEdit& step) {
        Json json = editJson(step.edit);
        json.update({{"reads", step.reads},
                     {"writes", step.writes},
                     {"replaces", step.replaces},
                     {"missing", step.missingMarkers}});
        return json;
    };
    return {{"steps", listOf(m_steps, stepJson)}, {"inputs", m_inputs.toJson()}, {"class_cuts", m_classCuts}};
}

std::shared_ptr<const EditRecipe> EditRecipe::fromJson(const Json& json)
{
    const auto recipe = std::make_shared<EditRecipe>();
    recipe->m_steps = fromList(json.at("steps"), [](const Json& stored) {
        AppliedEdit step{storedEdit(stored)};
        stored.at("reads").get_to(step.reads);
        stored.at("writes").get_to(step.writes);
        stored.at("replaces").get_to(step.replaces);
        stored.at("missing").get_to(step.missingMarkers);
        using enum TableEdit::Kind;
        const TableEdit::Kind kind = step.edit.kind;
        requireStored(!step.writes.empty() && (kind == Derive || ((kind == Rename || kind == Recode || kind == Join) &&
                                                                  !step.reads.empty())),
                      "edits");
        return step;
    });
    recipe->m_inputs = Schema::fromJson(json.at("inputs"));
    json.at("class_cuts").get_to(recipe->m_classCuts);
    return recipe;
}

} // namespace thymus
