#pragma once

#include <cstddef>
#include <span>

namespace thymus {

/// Floats in a row of `scoreSplits`: room for 256 splits, and not a power of two, which would crowd the cache.
inline constexpr std::size_t splitRowLength = 272;

/// `first` has a row for each class, with the weight that each of `count` splits sends to its first side. For
/// each split this writes that side's weight, and the sum over both sides of weight × class entropy in bits.
void scoreSplits(const float* first, std::span<const float> classTotals, std::size_t count, float* firstWeights,
                 float* bits);

} // namespace thymus
