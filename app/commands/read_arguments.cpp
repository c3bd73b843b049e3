#include "app/commands/read_arguments.h"

#include "core/base/text.h"

namespace thymus {

void addReadOptions(const Command& command, ReadOptions& options)
{
    for (const auto& option : singleReadOptions()) {
        if (option.choices.empty())
            command.text("--" + option.key, options.*option.member, option.help);
        else
            command.choice("--" + option.key, options.*option.member, option.choices, option.help);
    }
    for (const auto& option : repeatedReadOptions())
        command.list("--" + option.key, options.*option.member, option.help);
    command.each(
        "--type", [&options](const std::string& assignment) { addTypeOverride(options, assignment); },
        phrase("NAME=numeric, nominal, text or date (repeatable)"));
    command.flag("--shuffle", options.shuffle, phrase("Plain folds over single rows: no groups, copies or time order"));
    command.integer("--skip", options.skipLines, 0, 1'000'000, phrase("Lines above the table"));
}

} // namespace thymus
