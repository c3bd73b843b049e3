#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

namespace thymus {

struct ReliefOptions {
    int neighbours = 10;
    /// Past this many rows, a seeded sample is probed.
    int probes = 5000;
};

/// ReliefF (Kononenko, 1994): by how much more a predictor differs between a row and its nearest rows of the other
/// classes, each weighted P(k) / (1 - P(y)), than between it and the nearest of its own. Distances are those of
/// `NeighbourPool`. Weights may be negative.
std::vector<double> reliefWeights(const DataView& training, const ReliefOptions& options, const RunContext& context);

} // namespace thymus
