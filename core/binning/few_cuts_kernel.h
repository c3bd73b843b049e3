#pragma once

#include "core/data/column.h"

namespace thymus {

/// Up to here, comparing a vector of values with every cut is faster than a search for each value.
constexpr std::size_t mostFewCuts = 20;

/// For each value, how many cuts lie below it, or `missingBin` for NaN. Both arrays hold a multiple of 8 cells.
void binByFewCuts(std::span<const double> values, std::span<const double> cuts, Code missingBin, Code* bins);

} // namespace thymus
