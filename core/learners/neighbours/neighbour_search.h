#pragma once

#include "core/learners/encoding/row_distances.h"

namespace thymus {

struct Neighbour {
    float squaredDistance;
    RowIndex row;
};

/// For each of `count` probes, from `first` on, its `k` nearest rows and any that are as near as the last of them, in
/// the order of the rows. The search is exact.
std::vector<std::vector<Neighbour>> nearestRows(const RowDistances& distances, const EncodedRows& probes,
                                                std::size_t first, std::size_t count, std::size_t k);

} // namespace thymus
