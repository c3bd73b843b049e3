#pragma once

#include "core/learners/bayes/bayes_model.h"
#include "core/learners/bayes/bayes_options.h"
#include "core/learners/catalogue.h"

namespace thymus {

/// Plain naive Bayes: a term for each predictor, in order, each with weight 1.
BayesParts fitNaiveBayes(const DataView& training, const BayesOptions& options, const RunContext& context);

/// Turns plain naive Bayes into a weighted one: it sets `model.weights`, or replaces terms and sets
/// `model.shownWeights`. Several folds call it at once.
using Weighting = std::function<void(const DataView& training, BayesParts& model, const RunContext& context)>;

/// Any weighting over any density.
LearnerPtr makeWeightedBayes(const BayesOptions& options, Weighting weighting);

/// Bins for a weighting that counts: each term's own, or MDL bins where the term is a curve.
std::vector<Binning> binningsOf(const BayesParts& model, const DataView& training, const BayesOptions& options,
                                const RunContext& context);

/// `nb`, and the loader for all that `makeWeightedBayes` trains.
void addNaiveBayes(Catalogue& catalogue);

} // namespace thymus
