#pragma once

#include "core/learners/logistic/logistic_model.h"

namespace thymus {

/// The coefficients in the predictors' own units, against the first label and the reference class.
ModelSummary summaryWithOddsRatios(const Encoder& encoder, const LogisticTables& tables, const Schema& schema);

} // namespace thymus
