#include "core/filters/preparation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filters/class_balance.h"
#include "core/filters/column_filter.h"
#include "core/filters/discretization.h"
#include "core/filters/em_imputation.h"
#include "core/filters/imputation.h"
#include "core/filters/rare_values.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t maxStoredFilters = 16;

template <class Options>
void declareStep(Parameters& parameters)
{
    Options().declare(parameters);
}

FittedFilterPtr storedFilter(const Json& json, const Schema& schema)
{
    const auto kind = json.at("kind").get<std::string>();
    const auto owner =
        std::ranges::find_if(preparationSteps(), [&](const StepEntry& entry) { return entry.loaders.contains(kind); });
    requireStored(owner != preparationSteps().end(), "kind of preparation");
    return owner->loaders.at(kind)(json, schema);
}

DataView noRowsOf(const std::shared_ptr<const Schema>& schema)
{
    std::vector<ColumnPtr> columns;
    for (const auto& attribute : schema->predictors) {
        columns.push_back(attribute->isNumeric() ? std::make_shared<const Column>(attribute, Buffer<double>())
                                                 : std::make_shared<const Column>(attribute, Buffer<Code>()));
    }
    return {schema, std::move(columns), {}};
}

} // namespace

const std::vector<StepEntry>& preparationSteps()
{
    static const std::vector<StepEntry> steps{
        {.id = RareOptions::id,
         .name = phrase("Rare values"),
         .summary = phrase("Pools labels that few rows have as \"(other)\"."),
         .declare = declareStep<RareOptions>,
         .usedBy = {{"count", {"count"}}, {"percent", {"percent"}}},
         .stages = {fitRarePooling},
         .loaders = {{"columns", loadColumnFilter}}},
        {.id = ImputeOptions::id,
         .name = phrase("Missing values"),
         .summary = phrase("Fills empty cells, or drops their training rows."),
         .declare = declareStep<ImputeOptions>,
         .usedBy = {{"number", {"constant"}}, {"label", {"constant"}}},
         .stages = {dropRowsWithGaps, fitEmImputation, fitImputation},
         .loaders = {{"em", loadEmImputation}}},
        {.id = DiscretizeOptions::id,
         .name = phrase("Discretization"),
         .summary = phrase("Cuts numbers into ranges that act as labels."),
         .declare = declareStep<DiscretizeOptions>,
         .usedBy = {{"bins", {"width", "frequency"}}},
         .supervised = {"mdl"},
         .stages = {fitDiscretization}},
        {.id = BalanceOptions::id,
         .name = phrase("Class balance"),
         .summary = phrase("Makes every class count the same. Small classes are then found more often, and their "
                           "probabilities are overstated."),
         .byColumn = false,
         .declare = declareStep<BalanceOptions>,
         .supervised = {"weights", "undersample", "oversample"},
         .stages = {balanceClasses}},
    };
    return steps;
}

const StepEntry& stepEntry(const std::string& id)
{
    std::vector<std::string> ids;
    for (const StepEntry& entry : preparationSteps()) {
        if (entry.id == id)
            return entry;
        ids.push_back(entry.id);
    }
    throw UsageError(phrase("There is no preparation step \"%1\". Use one of: %2.", id, joined(ids)));
}

std::vector<ParameterInfo> describeStep(const Spec& step)
{
    const StepEntry& entry = stepEntry(step.id);
    Parameters parameters(step);
    entry.declare(parameters);
    std::vector<ParameterInfo> declared = parameters.declared();
    std::string column;
    if (entry.byColumn)
        parameters.text(column, {columnKey, {}, {}});
    parameters.rejectUnknownKeys();
    return declared;
}

std::vector<ParameterInfo> methodSettings(const Spec& step)
{
    const auto& usedBy = stepEntry(step.id).usedBy;
    std::vector<ParameterInfo> settings = describeStep(step);
    const std::string method = settings.front().value;
    settings.erase(settings.begin());
    std::erase_if(settings, [&](const ParameterInfo& setting) {
        const auto users = usedBy.find(setting.text.key);
        return users != usedBy.end() && std::ranges::count(users->second, method) == 0;
    });
    return settings;
}

std::string methodText(const Spec& step)
{
    const ParameterInfo method = describeStep(step).front();
    std::string text = std::ranges::find(method.choices, method.value, &ParameterChoice::key)->label;
    for (const ParameterInfo& setting : methodSettings(step))
        text += ", " + setting.text.key + ' ' + setting.value;
    return text;
}

std::string stepText(const Spec& step)
{
    const auto column = step.parameters.find(columnKey);
    const std::string& name = stepEntry(step.id).name;
    return column == step.parameters.end() ? phrase("%1: %2", name, methodText(step))
                                           : phrase("%1 (%2): %3", name, column->second, methodText(step));
}

void checkPreparation(const Preparation& preparation)
{
    std::set<std::pair<std::string, std::string>> targets;
    for (const Spec& step : preparation) {
        describeStep(step);
        const auto column = step.parameters.find(columnKey);
        if (!targets.emplace(step.id, column == step.parameters.end() ? "" : column->second).second)
            throw UsageError(phrase("\"%1\" repeats a step. Give each step once for all columns, and at most once for "
                                    "each column=NAME.",
                                    step.text()));
    }
}

FittedPreparation FittedPreparation::fit(const Preparation& preparation, DataView& training, const RunContext& context)
{
    // Far from the work items of the learner, which shares this context.
    constexpr std::uint64_t samplingItem = 0x5052'4550'4152'4500;
    const RunContext stepContext = context.child(samplingItem);
    const StepInput input{preparation, training, stepContext};
    checkPreparation(preparation);
    FittedPreparation fitted;
    for (const StepEntry& entry : preparationSteps()) {
        if (std::ranges::count(preparation, entry.id, &Spec::id) == 0)
            continue;
        for (const auto& stage : entry.stages) {
            context.throwIfStopped();
            if (const auto* changeRows = std::get_if<RowStage>(&stage)) {
                training = (*changeRows)(input);
            } else if (FittedFilterPtr filter = std::get<ColumnStage>(stage)(input)) {
                training = filter->apply(training);
                fitted.m_filters.push_back(std::move(filter));
            }
        }
    }
    return fitted;
}

FittedPreparation FittedPreparation::fromJson(const Json& json, std::shared_ptr<const Schema>& schema)
{
    requireStored(json.is_array() && json.size() <= maxStoredFilters, "preparation");
    FittedPreparation fitted;
    for (const Json& filter : json) {
        fitted.m_filters.push_back(storedFilter(filter, *schema));
        schema = fitted.m_filters.back()->apply(noRowsOf(schema)).sharedSchema();
    }
    return fitted;
}

Json FittedPreparation::toJson() const
{
    Json list = Json::array();
    for (const FittedFilterPtr& filter : m_filters) {
        list.push_back(filter->state());
        list.back()["kind"] = filter->kind();
    }
    return list;
}

DataView FittedPreparation::apply(DataView rows) const
{
    for (const FittedFilterPtr& filter : m_filters)
        rows = filter->apply(rows);
    return rows;
}

std::vector<std::size_t> FittedPreparation::sourcesOf(std::size_t predictor) const
{
    std::set<std::size_t> sources{predictor};
    for (auto filter = m_filters.rbegin(); filter != m_filters.rend(); ++filter) {
        for (const std::size_t output : std::exchange(sources, {}))
            std::ranges::copy((*filter)->sourcesOf(output), std::inserter(sources, sources.end()));
    }
    return {sources.begin(), sources.end()};
}

std::optional<std::vector<double>> FittedPreparation::cuts(std::size_t predictor) const
{
    for (auto filter = m_filters.rbegin(); filter != m_filters.rend(); ++filter) {
        const std::vector<std::size_t> sources = (*filter)->sourcesOf(predictor);
        if (auto cuts = (*filter)->cuts(predictor); cuts || sources.size() != 1)
            return cuts;
        predictor = sources.front();
    }
    return std::nullopt;
}

} // namespace thymus
