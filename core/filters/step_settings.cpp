#include "core/filters/step_settings.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <algorithm>

namespace thymus {

std::vector<std::optional<Spec>> specsByPredictor(const Preparation& preparation, const std::string& id,
                                                  const Schema& schema, const RunContext& context)
{
    const std::vector<std::string> names = schema.predictorNames();
    const NameIndex predictors(names);
    std::vector<std::optional<Spec>> specs(names.size());
    for (const Spec& spec : preparation) {
        if (spec.id != id)
            continue;
        const auto column = spec.parameters.find(columnKey);
        if (column == spec.parameters.end())
            std::ranges::replace(specs, std::optional<Spec>(), spec);
        else if (const std::optional<std::size_t> predictor = predictors.find(column->second))
            specs[*predictor] = spec.without(columnKey);
        else
            context.warn(phrase("\"%1\" is not a predictor, so its %2 step does nothing.", column->second, id));
    }
    return specs;
}

} // namespace thymus
