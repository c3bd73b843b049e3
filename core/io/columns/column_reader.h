#pragma once

#include "core/io/columns/column_typing.h"
#include "core/io/opened_table.h"

namespace thymus {

struct TypedTable {
    std::vector<ColumnRules> rules;
    std::vector<TypedColumn> columns;
    std::vector<double> weights;
    LineNotes notes;
    char decimal = '.';
};

/// Plans each column from the first rows and reads them all in one pass. The few columns that break their plan
/// further down are read again. `types` has an entry for each column.
TypedTable readColumns(const OpenedTable& table, std::span<const std::optional<ColumnType>> types,
                       const ReadOptions& options, const RunContext& context);

} // namespace thymus
