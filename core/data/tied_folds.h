#pragma once

#include "core/data/folds.h"

// The folds of a view that has ties. Each share is that of the labelled rows in one part.
namespace thymus {

inline constexpr int inNoPart = -1;

/// Each row's part, with whole groups in each part and the classes spread as evenly as that allows. Without shares,
/// each group is a part. Parts are numbered from 0, and each has a labelled row.
std::vector<int> partsOfGroups(const DataView& rows, std::span<const double> shares, std::uint64_t seed);

/// A fold for each part but the earliest. Without shares, each time is a part.
std::vector<Fold> foldsInTimeOrder(const DataView& rows, std::span<const double> shares);

} // namespace thymus
