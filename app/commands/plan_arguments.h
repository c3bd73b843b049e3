#pragma once

#include "app/commands/command.h"
#include "core/eval/plan.h"

namespace thymus {

/// The options that choose the folds. What is given gathers in `changes`, for `EvaluationPlan::with`.
void addPlanOptions(const Command& command, Spec& changes, const EvaluationPlan& defaults, bool repeatableOnly);

} // namespace thymus
