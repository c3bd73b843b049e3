#pragma once

#include "core/base/parameters.h"
#include "core/binning/binning.h"

namespace thymus {

/// The keys `numeric` and `bins`.
void declareCuts(Parameters& parameters, BinningOptions& options);

/// At most `limit` predictors that can be nodes with arcs between them, the most informative first. A predictor with
/// a single bin says nothing, and one with hundreds would make its children's tables empty.
std::vector<std::size_t> informativePredictors(const DataView& rows, const std::vector<Binning>& binnings,
                                               std::size_t limit, const RunContext& context);

} // namespace thymus
