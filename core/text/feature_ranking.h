#pragma once

#include "core/data/sparse.h"

#include <functional>

namespace thymus {

/// All features, best first by information gain or by chi-squared. `rowAt` gives each training row's features.
std::vector<FeatureId> featuresByDependence(const std::function<SparseRow(std::size_t)>& rowAt, std::size_t features,
                                            const DataView& training, bool chiSquared);

} // namespace thymus
