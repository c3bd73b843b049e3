#pragma once

#include "core/learners/weighting/weight_fit.h"

namespace thymus {

struct InteractionOptions {
    /// The most predictors in one term.
    int order = 4;
    /// The most pairs; triples and quadruples get two fifths as many each.
    int pairs = 150;
    /// Multiplies the penalty on joint terms' weights.
    double restraint = 1;
    WeightFit::Method fit = WeightFit::Method::Gradient;
};

/// Adds to a finished model. `rows` are those that it counted, in random order, and `heldOut` has its scores for the
/// first of them, each left out in turn.
using ModelExtension =
    std::function<void(const DataView& rows, const Matrix& heldOut, BayesParts& model, const RunContext& context)>;

/// Single terms first; then, for each order, the joint terms that best explain what is still wrong.
BayesParts searchTerms(const DataView& training, const InteractionOptions& options, const RunContext& context,
                       const ModelExtension& extend = {});

} // namespace thymus
