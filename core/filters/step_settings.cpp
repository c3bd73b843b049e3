#include "core/filters/step_settings.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

std::optional<std::size_t> overriddenPredictor(const std::vector<std::string>& names, const std::string& wanted)
{
    auto found = std::ranges::find(names, wanted);
    if (found == names.end())
        found = std::ranges::find(names, looseName(wanted), looseName);
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

} // namespace

std::vector<std::optional<Spec>> specsByPredictor(const Preparation& preparation, const std::string& id,
                                                  const Schema& schema, const RunContext& context)
{
    const std::vector<std::string> names = schema.predictorNames();
    std::vector<std::optional<Spec>> specs(names.size());
    for (const Spec& spec : preparation) {
        if (spec.id != id)
            continue;
        const auto column = spec.parameters.find(columnKey);
        if (column == spec.parameters.end())
            std::ranges::replace(specs, std::optional<Spec>(), spec);
        else if (const std::optional<std::size_t> predictor = overriddenPredictor(names, column->second))
            specs[*predictor] = spec.without(columnKey);
        else
            context.warn(phrase("\"%1\" is not a predictor, so its %2 step does nothing.", column->second, id));
    }
    return specs;
}

} // namespace thymus
