#pragma once

#include "core/data/dataset.h"
#include "core/io/columns/column_typing.h"
#include "core/io/opened_table.h"

namespace thymus {

/// How to read each column, as far as the first rows show.
struct TablePlan {
    std::vector<ColumnRules> rules;
    std::vector<CellPlan> cells;
    char decimal = '.';
};

/// For new rows, `trained` has an entry for each column: the model's own, or null. Options that name a column which
/// the table lacks are refused, except for new rows.
TablePlan planColumns(const OpenedTable& table, const ReadOptions& options,
                      std::span<const Attribute* const> trained = {});

struct TypedTable {
    std::vector<TypedColumn> columns;
    std::vector<double> weights;
    LineNotes notes;

    Dataset dataset(std::vector<Role> roles) const;
};

/// Reads all columns in one pass. The few that break their plan further down are read again. A skipped one is blank.
TypedTable readColumns(TextRows& rows, const TablePlan& plan, const RunContext& context);

} // namespace thymus
