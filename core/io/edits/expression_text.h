#pragma once

#include "core/data/dataset.h"
#include "core/io/edits/table_edit.h"

namespace thymus {

/// A user's expression, made ready for SQLite.
struct ResolvedExpression {
    /// Input i is called `ci`, and every division is of real numbers.
    std::string sql;
    std::vector<std::size_t> inputs;
};

/// Every name must be a column, a function or a word of an expression, so no query can hide in it. Throws `Error`.
ResolvedExpression resolveExpression(const Dataset& table, const std::string& text);

/// The column's name as an expression takes it: quoted only if need be.
std::string nameInExpression(const std::string& name);

/// Columns for a date's year, month, day of the month and day of the week, and its hour if it has one.
std::vector<TableEdit> datePartEdits(const Dataset& table, std::size_t column);

} // namespace thymus
