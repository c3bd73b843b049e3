#pragma once

#include "core/base/run_context.h"
#include "core/explore/groups.h"
#include "core/io/output/table.h"
#include "core/math/contingency.h"

// Each measure of two columns is over the rows that have both values.
namespace thymus {

struct CrossTab {
    RowGroups down;
    RowGroups across;
    Matrix counts;

    CrossTab(RowGroups downGroups, RowGroups acrossGroups);
    /// With totals, and the chi-squared test in its note.
    Table table() const;
};

/// Pearson's r for two numeric columns, Cramér's V for two of labels, and the correlation ratio for one of each.
struct Associations {
    std::vector<ColumnPtr> columns;
    /// NaN where a column is constant.
    Matrix values;
    /// Sentences on any columns or rows that were left out.
    std::string limits;

    static Associations of(const Dataset& dataset, const RunContext& context);
    /// The strongest pairs.
    Table table() const;
};

} // namespace thymus
