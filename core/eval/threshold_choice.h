#pragma once

#include "core/eval/curves.h"
#include "core/eval/decision.h"
#include "core/eval/threshold_rule.h"
#include "core/learners/learner.h"

namespace thymus {

inline constexpr int thresholdFolds = 5;

/// Halfway between two neighbouring probabilities of a full curve that has both sides. The highest wins a tie.
double bestThreshold(const ClassCurve& curve, const ThresholdRule& rule, const Decision& decision);

/// Applies the rule to the predictions of a cross-validation inside `training`. `decision` gives the positive class and
/// the costs.
double chooseThreshold(const Learner& learner, const DataView& training, const ThresholdRule& rule,
                       const Decision& decision, const RunContext& context);

} // namespace thymus
