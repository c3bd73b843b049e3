#include "core/filters/step_settings.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

std::vector<std::size_t> predictorsWhere(const DataView& rows, const std::function<bool(const Attribute&)>& suits)
{
    std::vector<std::size_t> predictors;
    for (std::size_t predictor = 0; predictor < rows.predictorCount(); ++predictor) {
        if (suits(*rows.schema().predictors[predictor]))
            predictors.push_back(predictor);
    }
    return predictors;
}

std::vector<std::size_t> storedPredictors(const Json& json, const Schema& schema)
{
    std::vector<std::size_t> predictors;
    for (const Json& predictor : json)
        predictors.push_back(storedIndex(predictor, schema.predictors.size()));
    requireStored(!predictors.empty() &&
                      std::ranges::adjacent_find(predictors, std::greater_equal()) == predictors.end(),
                  "columns of a step");
    return predictors;
}

DataView rowsLeft(const StepInput& input, std::span<const RowIndex> kept, const std::string& fault,
                  const std::string& refusal)
{
    const DataView& training = input.training;
    if (kept.size() == training.rowCount())
        return training;
    DataView left = training.subset(kept);
    if (left.labelledRows().rowCount() == 0)
        throw Error(refusal);
    const std::vector<double> before = training.classWeights();
    const std::vector<double> after = left.classWeights();
    for (std::size_t label = 0; label < before.size(); ++label) {
        if (before[label] > 0 && after[label] == 0)
            input.context.warn(phrase("Dropping rows with %1 leaves no training row of class \"%2\".", fault,
                                      training.schema().classes()[label]));
    }
    return left;
}

std::optional<std::string> overriddenColumn(const Spec& step)
{
    const auto found = step.parameters.find(columnKey);
    return found == step.parameters.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Spec> specForAll(const Preparation& preparation, const std::string& id)
{
    const auto found = std::ranges::find_if(
        preparation, [&](const Spec& spec) { return spec.id == id && !spec.parameters.contains(columnKey); });
    return found == preparation.end() ? std::nullopt : std::optional(*found);
}

std::vector<std::optional<Spec>> specsByPredictor(const StepInput& input, const std::string& id)
{
    const std::vector<std::string> names = input.training.schema().predictorNames();
    const NameIndex predictors(names);
    std::vector<std::optional<Spec>> specs(names.size(), specForAll(input.preparation, id));
    for (const Spec& spec : input.preparation) {
        const std::optional<std::string> column = overriddenColumn(spec);
        if (spec.id != id || !column)
            continue;
        if (const std::optional<std::size_t> predictor = predictors.find(*column))
            specs[*predictor] = spec.without(columnKey);
        else
            input.context.warn(
                phrase("\"%1\" is not a predictor at the %2 step, so its override does nothing.", *column, id));
    }
    return specs;
}

} // namespace thymus
