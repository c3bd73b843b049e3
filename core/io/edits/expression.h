#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"

// Expressions are SQLite's. Each sees one row at a time and gives the same answer on any day. A wrong one is an
// `Error`.
namespace thymus {

/// Numeric unless some value is text.
ColumnPtr computeColumn(const Dataset& table, const std::string& expression, const std::string& name,
                        const RunContext& context);

/// A row for which the answer is missing is left out.
std::vector<RowIndex> rowsWhere(const Dataset& table, const std::string& condition, const RunContext& context);

} // namespace thymus
