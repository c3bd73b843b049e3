#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace thymus {

/// The weights of four classes, as whole numbers of a small unit. Their sums are exact, and one vector holds them.
using ClassQuad = std::array<std::int32_t, 4>;

/// Quads in a row of splits: room for 256 and a vector more, and not a power of two, which would crowd the cache.
inline constexpr std::size_t splitRowLength = 276;

/// Writes the places of the flags that are set, clears them and returns their number. Both arrays are padded to a
/// multiple of 16.
std::size_t takeFlags(std::uint8_t* flags, std::size_t count, std::int32_t* places);
/// Writes the running sums of a histogram over some of its bins, and clears those.
void takeRunningSums(ClassQuad* histogram, std::span<const std::int32_t> bins, ClassQuad* sums);

struct SplitList {
    /// A row for each four classes, with the weights that each split sends to its first side.
    const ClassQuad* first;
    std::span<const std::int32_t> classTotals;
    std::size_t count;
    /// A split with a lighter side does not count.
    std::int32_t leastSide;
};

struct ScoredSplit {
    std::size_t index = 0;
    /// The sum over both sides of weight × class entropy; infinite if no split counts.
    float bits = 0;
};

/// The first split with the fewest bits.
ScoredSplit scoreSplits(const SplitList& splits);

} // namespace thymus
