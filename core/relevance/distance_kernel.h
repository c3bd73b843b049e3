#pragma once

#include <cstddef>
#include <span>

namespace thymus {

inline constexpr std::size_t distanceTileRows = 16;
inline constexpr std::size_t distanceProbes = 4;

/// Sums of min(|a - b|, 1) over `columns`, from each of `distanceProbes` rows, which lie one after another, to
/// the rows of `tileCount` tiles. A tile holds `distanceTileRows` rows column by column. Each probe's distances
/// are written in turn, `tileCount * distanceTileRows` of them. The first `unitColumns` lie in [0, 1], which halves
/// their cost.
void cappedManhattanDistances(const float* probes, const float* tiles, std::size_t tileCount, std::size_t columns,
                              std::size_t unitColumns, float* distances);

/// The first place from `start` on with a distance below `bound`, or the size if there is none.
std::size_t nextDistanceBelow(std::span<const float> distances, std::size_t start, float bound);

} // namespace thymus
