#pragma once

#include "core/learners/bayes/bayes_model.h"

namespace thymus {

/// WANBIA (Zaidi, Cerquides, Carman and Webb, 2013): the weights in [0, 1] that maximise the conditional log
/// likelihood of the training rows, by L-BFGS-B from plain naive Bayes. The problem is convex. Each step goes
/// to the context's trace.
std::vector<double> likelihoodWeights(const DataView& training, const BayesParts& model, int maxSteps,
                                      const RunContext& context);

} // namespace thymus
