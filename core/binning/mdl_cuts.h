#pragma once

#include "core/data/sorted_rows.h"

namespace thymus {

/// Fayyad and Irani (1993): cuts where the class entropy is least, and again on both sides, for as long as a cut
/// saves more bits than it costs. Gives the places in `sorted` of the first row above each cut, rising. Every row
/// in `sorted` has a class. For `byValues`, see `CutMethod`.
std::vector<std::size_t> mdlCutPlaces(const DataView& rows, const SortedRows& sorted, bool byValues = false);

} // namespace thymus
