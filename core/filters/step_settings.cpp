#include "core/filters/step_settings.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {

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
        const auto column = spec.parameters.find(columnKey);
        if (spec.id != id || column == spec.parameters.end())
            continue;
        if (const std::optional<std::size_t> predictor = predictors.find(column->second))
            specs[*predictor] = spec.without(columnKey);
        else
            input.context.warn(phrase("\"%1\" is not a predictor, so its %2 step does nothing.", column->second, id));
    }
    return specs;
}

} // namespace thymus
