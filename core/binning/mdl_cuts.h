#pragma once

#include "core/data/sorted_rows.h"

namespace thymus {

/// Fayyad and Irani (1993): cuts where the class entropy is least, and again on both sides, for as long as a cut
/// saves more bits than it costs. Every row in `sorted` has a class.
/// For `byValues`, see `CutMethod`.
std::vector<double> mdlCuts(const DataView& rows, const SortedRows& sorted, bool byValues);

} // namespace thymus
