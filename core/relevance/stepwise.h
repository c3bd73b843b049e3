#pragma once

#include "core/relevance/information_weights.h"

namespace thymus {

// Greedy searches for the predictors that give naive Bayes on their bins the least leave-one-out log loss (after
// Langley and Sage, 1994). Both return at most `limit` predictors, the most useful first, and may return none.

std::vector<std::size_t> forwardSelection(const BinnedColumns& columns, std::size_t limit, const RunContext& context);
std::vector<std::size_t> backwardElimination(const BinnedColumns& columns, std::size_t limit,
                                             const RunContext& context);

} // namespace thymus
