#include "app/commands/plan_arguments.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {

void addPlanOptions(const Command& command, Spec& changes, const EvaluationPlan& defaults, bool repeatableOnly)
{
    std::vector<SplitMethod> methods = splitMethods();
    std::erase_if(methods, [=](const SplitMethod& method) { return repeatableOnly && !method.uses("repeats"); });
    for (const ParameterInfo& parameter : defaults.parameters()) {
        const std::string& key = parameter.text.key;
        // Every command has the seed already.
        if (key == "seed" || std::ranges::none_of(methods, [&](const SplitMethod& one) { return one.uses(key); }))
            continue;
        const auto chosen = std::ranges::find(methods, key, &SplitMethod::option);
        const auto take = [&changes, key, id = chosen == methods.end() ? "" : chosen->id](const std::string& value) {
            changes = {id.empty() ? changes.id : id, changes.with(key, value).parameters};
        };
        if (parameter.kind == ParameterInfo::Kind::Flag)
            command.flag("--" + key, [take] { take("true"); }, parameter.text.help);
        else
            command.setting("--" + key, take, parameter.text.help, defaults.spec().parameters[key]);
    }
    for (auto method = methods.begin(); method != methods.end(); ++method) {
        if (!method->uses(method->option)) {
            command.flag(
                "--" + method->option, [&changes, id = method->id] { changes.id = id; },
                phrase("Evaluate with %1", method->name));
        }
        for (auto earlier = methods.begin(); earlier != method; ++earlier)
            command.exclude("--" + method->option, "--" + earlier->option);
    }
}

} // namespace thymus
