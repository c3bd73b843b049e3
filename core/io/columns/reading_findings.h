#pragma once

#include "core/io/columns/column_reader.h"

namespace thymus {

/// Adds to the table's format and findings what reading its cells has shown. Columns that are not `wanted` get
/// no findings. Throws `Error` for cells that contradict an ARFF header, or a type that none of them fits.
void reportColumns(const TypedTable& typed, const std::vector<bool>& wanted, OpenedTable& table);

} // namespace thymus
