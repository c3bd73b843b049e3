#pragma once

#include "core/base/matrix.h"

#include <string>

namespace thymus {

/// What naive Bayes knows of one predictor, as a textbook shows it. Each matrix has a column for each class.
struct Likelihoods {
    std::string predictor;
    /// Labels or bins, with a row of P(value | class) for each. Empty for a Gaussian.
    std::vector<std::string> values = {};
    Matrix probabilities = {};
    /// Empty if the model's file does not hold them.
    Matrix counts = {};
    /// What smoothing adds to each count.
    double added = 0;
    /// Of a Gaussian, by class.
    std::vector<double> means = {};
    std::vector<double> deviations = {};
};

/// A model whose posterior is the prior times one likelihood for each predictor.
struct ProbabilityTables {
    std::vector<double> priors;
    /// In the order of the contributions to an explanation.
    std::vector<Likelihoods> predictors = {};
    /// The rows of each class, and what smoothing adds to each. Empty unless they give the priors.
    std::vector<double> classCounts = {};
    double added = 0;
};

} // namespace thymus
