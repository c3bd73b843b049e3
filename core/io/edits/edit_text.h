#pragma once

#include "core/io/read_options.h"

#include <string_view>

// An edit as it is typed, stored and shown.
namespace thymus {

struct EditOption {
    TableEdit::Kind kind;
    /// Its name on the command line and in saved files.
    std::string key;
    /// Such as "NAME=EXPRESSION". Empty for an option that takes no value.
    std::string form;
    std::string help;
};

std::vector<EditOption> editOptions();

/// A field that holds a separator stands in double quotes. Throws `UsageError`.
TableEdit parseEdit(const EditOption& option, std::string_view text);
/// The command-line words that give the edit.
std::vector<std::string> editArguments(const TableEdit& edit);
/// Such as "Keep rows where age > 18".
std::string describeEdit(const TableEdit& edit);
/// For several values that become one.
std::string describeRecoding(const std::string& column, std::vector<std::string> values, const std::string& newValue);
/// For an entry of `ReadOptions::missingIn`.
std::string describeMissingCode(const std::string& assignment);
std::string describeClassCuts(const std::string& column, const std::string& cuts);

Json editJson(const TableEdit& edit);
TableEdit storedEdit(const Json& json);

bool namesFile(const TableEdit& edit);
/// Appended files go first, so that every other edit covers their rows too.
void addEdit(std::vector<TableEdit>& edits, TableEdit edit);
/// Makes the roles that name a column follow its new name. With no new name they are dropped, and its type too.
void followColumn(ReadOptions& options, const std::string& name, const std::string& newName);

/// In double quotes, as options and expressions take a name.
std::string quotedName(std::string_view name);

} // namespace thymus
