#pragma once

#include "core/io/output/table.h"
#include "core/learners/bayes/likelihoods.h"
#include "core/learners/model.h"

namespace thymus {

/// Without smoothing, a count of 0 has a likelihood under this, since scores must be finite.
inline constexpr double shownAsZero = 1e-299;

/// The priors, and each predictor's P(value | class) as a fraction and a number, or its mean and deviation.
Table probabilityTable(const Schema& schema, const ProbabilityTables& tables);

/// One row's factors, their product and the posterior. `explanation` is that of the model with these tables.
Table productTable(const Schema& schema, const ProbabilityTables& tables, const Explanation& explanation);

} // namespace thymus
