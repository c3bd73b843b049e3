#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

namespace thymus {

/// Hall (2007): the mean, over unpruned trees that each see a bootstrap sample of half the rows, of
/// 1 / sqrt(the least depth at which the predictor is tested), or 0 where it is not tested. The root has depth 1.
std::vector<double> treeDepthWeights(const DataView& training, int trees, const RunContext& context);

/// Ratanamahatana and Gunopulos (2003): 1 for predictors in the top three levels of any of some pruned trees,
/// each grown on a tenth of the rows, and 0 for the others.
std::vector<double> treeSelectionWeights(const DataView& training, int trees, const RunContext& context);

} // namespace thymus
