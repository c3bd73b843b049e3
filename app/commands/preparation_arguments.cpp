#include "app/commands/preparation_arguments.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/filters/preparation.h"

namespace thymus {

Preparation PreparationArguments::preparation() const
{
    if (bins > 0 && (discretize.empty() || discretize == "mdl"))
        throw UsageError(phrase("--bins needs --discretize width or --discretize frequency."));
    Preparation steps;
    if (impute)
        steps.push_back({"impute", {}});
    if (!discretize.empty())
        steps.push_back({"discretize", {{"method", discretize}}});
    if (bins > 0)
        steps.back().parameters["bins"] = std::to_string(bins);
    for (const std::string& text : filters)
        steps.push_back(Spec::parse(text));
    checkPreparation(steps);
    return steps;
}

void addPreparationOptions(const Command& command, PreparationArguments& arguments)
{
    std::vector<std::string> steps;
    for (const StepEntry& entry : preparationSteps()) {
        std::vector<std::string> settings;
        for (const ParameterInfo& parameter : describeStep({entry.id, {}})) {
            const std::vector<std::string> keys = parameter.choiceKeys();
            settings.push_back(parameter.text.key + '=' + (keys.empty() ? parameter.defaultValue : joined(keys, "|")));
        }
        steps.push_back(entry.id + ':' + joined(settings, ","));
    }
    command.flag("--impute", arguments.impute, phrase("Fill missing cells with the mean or the mode"));
    command.choice("--discretize", arguments.discretize, {"mdl", "width", "frequency"},
                   phrase("Cut numeric columns into ranges"));
    command.integer("--bins", arguments.bins, 2, 1000, phrase("Bins for width and frequency; 10 unless given"));
    command.list("--filter", arguments.filters,
                 phrase("A preparation step; repeatable, in the order to run. With column=NAME it overrides the step "
                        "for that column:") +
                     "\n" + joined(steps, "\n"));
}

} // namespace thymus
