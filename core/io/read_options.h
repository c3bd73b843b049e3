#pragma once

#include "core/base/json.h"
#include "core/data/column.h"
#include "core/io/edits/table_edit.h"

#include <map>

namespace thymus {

/// Overrides for everything that the reader guesses. Whatever is left empty is guessed.
struct ReadOptions {
    std::string className;
    std::vector<std::string> ignored;
    /// Predictors, even if they look like identifiers.
    std::vector<std::string> used;
    std::string group;
    std::string time;
    bool shuffle = false;
    /// By column name.
    std::map<std::string, ColumnType> types;

    std::string encoding;
    /// One character, or "tab", or "space" for runs of blanks.
    std::string separator;
    /// "double", "single" or "none".
    std::string quote;
    /// "point" or "comma".
    std::string decimal;
    /// "yes" or "no".
    std::string header;
    /// "dmy" or "mdy", for dates such as 01/02/2024.
    std::string dateOrder;
    /// A name, or a number from 1.
    std::string sheet;
    /// A file in a zip archive, by name or number.
    std::string member;
    /// For rows with too few or too many cells: "skip", or "pad" to fill up the short ones. Otherwise refused.
    std::string badRows;
    /// "keep" takes the last lines for rows, even if they look like totals or notes.
    std::string footer;
    /// Lines above the table; negative to guess.
    int skipLines = -1;
    /// Cells that mean "missing" in every column, besides the blank one.
    std::vector<std::string> missing;
    /// "NAME=CELL", for a cell that means "missing" in one column.
    std::vector<std::string> missingIn;
    /// Cells that are values, although they usually mean "missing": ? among words, or -999 among numbers.
    std::vector<std::string> notMissing;
    /// Columns in which even short codes that differ only in case are the same.
    std::vector<std::string> mergeCase;
    /// Columns in which every spelling is a label of its own.
    std::vector<std::string> keepSpellings;

    std::vector<TableEdit> edits;
    std::string classCuts;

    bool operator==(const ReadOptions&) const = default;

    /// Gives one option by its name on the command line, and withdraws any that it contradicts.
    void set(const std::string& key, const std::string& value);

    /// These options without the choice of class, predictors and ignored columns.
    ReadOptions withoutRoles() const;

    Json toJson() const;
    static ReadOptions fromJson(const Json& json);
    /// The command-line words that give these options.
    std::vector<std::string> arguments() const;
};

/// An override under its name on the command line and in saved files.
template <class Value>
struct ReadOption {
    std::string key;
    Value ReadOptions::* member;
    std::string help;
    /// Empty if any text will do.
    std::vector<std::string> choices = {};
};

std::vector<ReadOption<std::string>> singleReadOptions();
/// Those that may be given several times.
std::vector<ReadOption<std::vector<std::string>>> repeatedReadOptions();

/// Adds a "NAME=TYPE" to `types`. Throws `UsageError`.
void addTypeOverride(ReadOptions& options, const std::string& assignment);

} // namespace thymus
