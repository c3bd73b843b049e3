#include "core/filters/preparation.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filters/class_balance.h"
#include "core/filters/column_filter.h"
#include "core/filters/discretization.h"
#include "core/filters/em_imputation.h"
#include "core/filters/imputation.h"
#include "core/filters/outliers.h"
#include "core/filters/principal_components.h"
#include "core/filters/rare_values.h"
#include "core/filters/scaling.h"
#include "core/filters/selection.h"
#include "core/filters/word_columns.h"
#include "core/filters/words.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace thymus {
namespace {

constexpr std::size_t maxStoredFilters = 16;
constexpr const char* stepOrderKey = "order";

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
         .summary = phrase("Merges the labels that few rows have into \"(other)\"."),
         .suits = &Attribute::isNominal,
         .declare = declareStep<RareOptions>,
         .usedBy = {{"count", {"count"}}, {"percent", {"percent"}}},
         .stages = {fitRarePooling},
         .loaders = {{"columns", loadColumnFilter}}},
        {.id = OutlierOptions::id,
         .name = phrase("Outliers"),
         .summary = phrase("Caps numbers far outside the quartiles, or drops their training rows."),
         .suits = &Attribute::isNumeric,
         .declare = declareStep<OutlierOptions>,
         .usedBy = {{"distance", {"cap", "drop"}}},
         .stages = {dropRowsWithOutliers, fitCapping}},
        {.id = ImputeOptions::id,
         .name = phrase("Missing values"),
         .summary = phrase("Fills empty cells, or drops their training rows."),
         .declare = declareStep<ImputeOptions>,
         .usedBy = {{"number", {"constant"}}, {"label", {"constant"}}},
         .stages = {dropRowsWithGaps, fitEmImputation, fitImputation},
         .loaders = {{"em", loadEmImputation}}},
        {.id = ScaleOptions::id,
         .name = phrase("Scaling"),
         .summary = phrase("Puts all numeric columns on the same scale."),
         .suits = &Attribute::isNumeric,
         .declare = declareStep<ScaleOptions>,
         .stages = {fitScaling}},
        {.id = PcaOptions::id,
         .name = phrase("Principal components (PCA)"),
         .summary = phrase("Replaces the numeric columns by uncorrelated combinations of them."),
         .byColumn = false,
         .suits = &Attribute::isNumeric,
         .declare = declareStep<PcaOptions>,
         .stages = {fitPrincipalComponents},
         .loaders = {{"components", loadPrincipalComponents}}},
        {.id = DiscretizeOptions::id,
         .name = phrase("Discretization"),
         .summary = phrase("Cuts numbers into ranges that act as labels."),
         .suits = &Attribute::isNumeric,
         .declare = declareStep<DiscretizeOptions>,
         .usedBy = {{"bins", {"width", "frequency"}}, {"cuts", {"cuts"}}},
         .supervised = {"mdl"},
         .stages = {fitDiscretization}},
        {.id = SelectOptions::id,
         .name = phrase("Attribute selection"),
         .summary = phrase("Keeps the columns that are most informative about the class."),
         .byColumn = false,
         .declare = declareStep<SelectOptions>,
         .supervised = {"infogain", "gainratio", "chi2", "relieff", "cfs", "forward", "backward"},
         .stages = {fitSelection},
         .loaders = {{"selection", loadSelection}}},
        {.id = BalanceOptions::id,
         .name = phrase("Class balance"),
         .summary = phrase("Gives every class the same total weight. Small classes are then predicted more often, and "
                           "their probabilities are too high."),
         .byColumn = false,
         .declare = declareStep<BalanceOptions>,
         .usedBy = {{"neighbours", {"smote"}}},
         .supervised = {"weights", "undersample", "oversample", "smote"},
         .stages = {balanceClasses}},
        {.id = WordOptions::id,
         .name = phrase("Words"),
         .summary = phrase("Turns texts into a document-term matrix, which every model then learns from. Without this "
                           "step, each model prepares text in its own way."),
         .suits = &Attribute::isText,
         .last = true,
         .declare = declareStep<WordOptions>,
         .stages = {fitWords},
         .loaders = {{"words", loadWords}, {"word columns", loadWordColumns}}},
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
    bool given = false;
    parameters.choice(given, {stepOrderKey, {}, {}}, {{false, "usual", {}}, {true, "given", {}}});
    parameters.rejectUnknownKeys();
    return declared;
}

std::vector<const StepEntry*> runningOrder(const Preparation& preparation)
{
    static const std::set<std::string> fixed{RareOptions::id, ImputeOptions::id, DiscretizeOptions::id,
                                             BalanceOptions::id};
    std::vector<const StepEntry*> order;
    bool given = false;
    for (const Spec& step : preparation) {
        const StepEntry* entry = &stepEntry(step.id);
        if (std::ranges::count(order, entry) == 0)
            order.push_back(entry);
        given = given || (!fixed.contains(step.id) && !entry->last) || step == step.with(stepOrderKey, "given");
    }
    if (!given)
        std::ranges::sort(order);
    std::ranges::stable_sort(order, {}, &StepEntry::last);
    return order;
}

Preparation arrangedSteps(Preparation preparation, const std::vector<const StepEntry*>& order)
{
    const auto placeOf = [&](const StepEntry* entry) {
        return std::pair(entry->last, std::ranges::find(order, entry));
    };
    for (Spec& step : preparation)
        step.parameters.erase(stepOrderKey);
    std::ranges::sort(preparation, {}, [&](const Spec& step) {
        return std::pair(placeOf(&stepEntry(step.id)), overriddenColumn(step));
    });
    if (!std::ranges::is_sorted(runningOrder(preparation), {}, placeOf))
        preparation.front().parameters[stepOrderKey] = "given";
    return preparation;
}

std::optional<ParameterInfo> methodOf(const Spec& step)
{
    const ParameterInfo first = describeStep(step).front();
    return first.text.key == "method" ? std::optional(first) : std::nullopt;
}

std::vector<ParameterInfo> methodSettings(const Spec& step)
{
    const auto& usedBy = stepEntry(step.id).usedBy;
    std::vector<ParameterInfo> settings = describeStep(step);
    const std::optional<ParameterInfo> method = methodOf(step);
    std::erase_if(settings, [&](const ParameterInfo& setting) {
        const auto users = usedBy.find(setting.text.key);
        return method && (setting.text.key == method->text.key || method->value == "none" ||
                          (users != usedBy.end() && std::ranges::count(users->second, method->value) == 0));
    });
    return settings;
}

Spec shortestStep(const Spec& step)
{
    Spec shortest{step.id, {}};
    if (const std::optional<ParameterInfo> method = methodOf(step))
        shortest.parameters[method->text.key] = method->value;
    for (const ParameterInfo& setting : methodSettings(step)) {
        if (setting.value != setting.defaultValue)
            shortest.parameters[setting.text.key] = setting.value;
    }
    const std::optional<std::string> column = overriddenColumn(step);
    return column ? shortest.with(columnKey, *column) : shortest;
}

std::string methodText(const Spec& step)
{
    std::vector<std::string> parts;
    if (const std::optional<ParameterInfo> method = methodOf(step))
        parts.push_back(std::ranges::find(method->choices, method->value, &ParameterChoice::key)->label);
    const bool hasMethod = !parts.empty();
    for (const ParameterInfo& setting : methodSettings(step)) {
        const bool off = setting.value == setting.defaultValue && !hasMethod &&
                         (setting.value.empty() || setting.value == "false" || setting.value == "none");
        // A limit of 0 is no limit.
        if (!off && (setting.text.key != "top" || setting.value != "0"))
            parts.push_back(setting.text.key + ' ' + setting.value);
    }
    return joined(parts);
}

std::string stepText(const Spec& step)
{
    const std::optional<std::string> column = overriddenColumn(step);
    const std::string& name = stepEntry(step.id).name;
    return column ? phrase("%1 (%2): %3", name, *column, methodText(step)) : phrase("%1: %2", name, methodText(step));
}

void checkPreparation(const Preparation& preparation)
{
    std::set<std::pair<std::string, std::string>> targets;
    for (const Spec& step : preparation) {
        describeStep(step);
        if (!targets.emplace(step.id, overriddenColumn(step).value_or("")).second)
            throw UsageError(phrase("\"%1\" repeats a step. Give each step once for all columns, and at most once for "
                                    "each column=NAME.",
                                    step.text()));
    }
}

FittedPreparation FittedPreparation::fit(const Preparation& preparation, DataView& training, const RunContext& context,
                                         StepLog* log)
{
    // Far from the work items of the learner, which shares this context.
    constexpr std::uint64_t samplingItem = 0x5052'4550'4152'4500;
    const RunContext stepContext = context.child(samplingItem);
    const StepInput input{preparation, training, stepContext, log};
    checkPreparation(preparation);
    FittedPreparation fitted;
    for (const StepEntry* entry : runningOrder(preparation)) {
        const DataView before = training;
        for (const auto& stage : entry->stages) {
            context.throwIfStopped();
            if (const auto* changeRows = std::get_if<RowStage>(&stage)) {
                training = (*changeRows)(input);
            } else {
                fitted.add(std::get<ColumnStage>(stage)(input), training);
            }
        }
        if (log != nullptr)
            log->effects[entry->id] = effectText(before, training);
    }
    return fitted;
}

void FittedPreparation::add(FittedFilterPtr filter, DataView& training)
{
    if (!filter)
        return;
    training = filter->apply(training);
    m_filters.push_back(std::move(filter));
    m_widths.push_back(training.predictorCount());
}

FittedPreparation FittedPreparation::fromJson(const Json& json, std::shared_ptr<const Schema>& schema)
{
    requireStored(json.is_array() && json.size() <= maxStoredFilters, "preparation");
    FittedPreparation fitted;
    for (const Json& filter : json) {
        fitted.m_filters.push_back(storedFilter(filter, *schema));
        schema = fitted.m_filters.back()->apply(noRowsOf(schema)).sharedSchema();
        fitted.m_widths.push_back(schema->predictors.size());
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

std::optional<std::vector<std::size_t>> FittedPreparation::predictorsRead() const
{
    if (m_filters.empty())
        return std::nullopt;
    std::set<std::size_t> read;
    for (std::size_t place = m_filters.size(); place-- > 0;) {
        const bool whole = place + 1 == m_filters.size() || m_filters[place]->readsAllPredictors();
        const std::set<std::size_t> outputs = std::exchange(read, {});
        for (std::size_t output = 0; output < m_widths[place]; ++output) {
            if (whole || outputs.contains(output))
                std::ranges::copy(m_filters[place]->sourcesOf(output), std::inserter(read, read.end()));
        }
    }
    return std::vector(read.begin(), read.end());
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

void FittedPreparation::describe(ModelFormulas& formulas) const
{
    for (const FittedFilterPtr& filter : m_filters)
        filter->describe(formulas);
}

ColumnRanking FittedPreparation::ranking() const
{
    for (const FittedFilterPtr& filter : m_filters) {
        if (ColumnRanking ranking = filter->ranking(); !ranking.empty())
            return ranking;
    }
    return {};
}

} // namespace thymus
