#pragma once

#include <cstddef>
#include <span>

namespace thymus {

/// Floats in a row of `scoreSplits`: room for 256 splits, and not a power of two, which would crowd the cache.
inline constexpr std::size_t splitRowLength = 272;

struct SplitList {
    /// A row for each class, with the weight that each split sends to its first side.
    const float* first;
    std::span<const float> classTotals;
    std::size_t count;
    /// A split whose first side weighs less or more does not count.
    float lightest;
    float heaviest;
};

struct ScoredSplit {
    std::size_t index = 0;
    /// The sum over both sides of weight × class entropy; infinite if no split counts.
    float bits = 0;
};

/// The first split with the fewest bits. Also writes the weight of each one's first side.
ScoredSplit scoreSplits(const SplitList& splits, float* firstWeights);

} // namespace thymus
