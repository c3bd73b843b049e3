#include "app/commands/commands.h"
#include "core/base/text.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

std::string allowedValues(const ParameterInfo& parameter)
{
    if (parameter.kind == ParameterInfo::Kind::Integer || parameter.kind == ParameterInfo::Kind::Real)
        return phrase("%1 to %2", parameter.minimum, parameter.maximum);
    const std::vector<std::string> keys = parameter.choiceKeys();
    return keys.empty() ? phrase("text") : joined(keys, "|");
}

Json learnerJson(const Spec& spec)
{
    const LearnerEntry& entry = learnerEntry(spec.id);
    Json parameters = Json::array();
    for (const ParameterInfo& parameter : describeParameters(spec)) {
        parameters.push_back({{"key", parameter.text.key},
                              {"default", parameter.defaultValue},
                              {"values", allowedValues(parameter)},
                              {"help", parameter.text.help}});
    }
    return {{"id", entry.id},
            {"name", entry.name},
            {"family", familyName(entry.family)},
            {"summary", entry.summary},
            {"citation", entry.citation ? Json(entry.citation->text()) : Json()},
            {"parameters", std::move(parameters)}};
}

std::string learnerText(const Spec& spec)
{
    const LearnerEntry& entry = learnerEntry(spec.id);
    std::string text = entry.id + ": " + entry.name + "\n  " + entry.summary + '\n';
    if (entry.citation)
        text += "  " + entry.citation->text() + '\n';
    for (const ParameterInfo& parameter : describeParameters(spec)) {
        text += "    " + parameter.text.key + '=' + parameter.defaultValue + "  [" + allowedValues(parameter) + "]\n";
        text += "        " + parameter.text.help + '\n';
    }
    return text + '\n';
}

} // namespace

void addLearnersCommand(const Command& program)
{
    const auto wanted = std::make_shared<std::vector<std::string>>();
    const Command command =
        program.subcommand("learners", phrase("List the learners with their parameters, defaults and citations"));
    command.list("SPEC", *wanted, phrase("Show only these, with the defaults of their preset"));
    command.onRun([wanted](const Invocation& call) {
        if (wanted->empty()) {
            for (const LearnerEntry& entry : catalogue().learners)
                wanted->push_back(entry.id);
        }
        Json list = Json::array();
        for (const std::string& text : *wanted) {
            if (call.wantsJson())
                list.push_back(learnerJson(Spec::parse(text)));
            else
                call.print(learnerText(Spec::parse(text)));
        }
        if (call.wantsJson())
            call.printJson({{"learners", std::move(list)}});
    });
}

} // namespace thymus
