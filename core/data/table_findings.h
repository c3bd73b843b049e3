#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/data/finding.h"
#include "core/data/summary.h"

namespace thymus {

/// What is quick to learn about every column.
struct TableSummary {
    std::vector<ColumnSummary> columns;
    /// Zero for the class itself and for text.
    std::vector<ClassLink> links;
    /// A 0 or a -1 that many rows have although no measurement comes near it, as with a blood pressure.
    std::vector<std::optional<double>> heaps = {};
};

TableSummary summariseTable(const Dataset& dataset, const RunContext& context);

/// The score to beat, rows without a class, and predictors that are constant, nearly equal the class or have
/// a heap of zeros.
Findings tableFindings(const Dataset& dataset, const TableSummary& summary);

/// Of those findings, the predictors that give the class away. The table has a class.
Findings leakFindings(const Dataset& dataset, const RunContext& context);

} // namespace thymus
