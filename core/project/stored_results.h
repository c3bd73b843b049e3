#pragma once

#include "core/eval/evaluation.h"

// The results of a run as a project file holds them.
namespace thymus {

Json traceJson(const Trace& trace);
Trace storedTrace(const Json& json);

/// Only the probabilities are stored; the scores are worked out again from them.
Json evaluationJson(const Evaluation& evaluation);
Evaluation storedEvaluation(const Json& json);

} // namespace thymus
