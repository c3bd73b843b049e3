#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

namespace thymus {

/// SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002) adds rows until each of `classes`, given as its rows, has
/// `target` of them. The new rows come last. Each has the source row and the weight of the row that it was made from,
/// so that `originalRows` can take it out again.
DataView withSmoteRows(const DataView& training, const std::vector<std::vector<RowIndex>>& classes, std::size_t target,
                       std::size_t neighbours, const RunContext& context);

} // namespace thymus
