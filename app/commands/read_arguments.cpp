#include "app/commands/read_arguments.h"

#include "core/base/text.h"
#include "core/io/edits/edit_text.h"

#include <algorithm>

namespace thymus {
namespace {

/// `--join` and `--on` make one edit, whichever comes first.
void addJoinPart(std::vector<TableEdit>& edits, std::string TableEdit::* part, const std::string& text)
{
    auto join = std::ranges::find_if(
        edits, [part](const TableEdit& edit) { return edit.kind == TableEdit::Kind::Join && (edit.*part).empty(); });
    if (join == edits.end())
        join = edits.insert(join, {TableEdit::Kind::Join});
    (*join).*part = text;
}

void addEditOptions(const Command& command, std::vector<TableEdit>& edits)
{
    for (const EditOption& option : editOptions()) {
        const auto take = [option, &edits](const std::string& text) {
            if (option.kind == TableEdit::Kind::Join)
                addJoinPart(edits, &TableEdit::subject, text);
            else
                addEdit(edits, parseEdit(option, text));
        };
        if (option.form.empty())
            command.eachFlag("--" + option.key, [take] { take({}); }, option.help);
        else
            command.each("--" + option.key, take, option.form + ": " + option.help);
    }
    command.each(
        "--on", [&edits](const std::string& name) { addJoinPart(edits, &TableEdit::column, name); },
        phrase("NAME: the key of a --join"));
}

} // namespace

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
    addEditOptions(command, options.edits);
}

} // namespace thymus
