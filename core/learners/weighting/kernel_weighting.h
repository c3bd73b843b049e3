#pragma once

#include "core/learners/catalogue.h"

// The methods of Xie, Chen and Ding (2016), where a weight sets how far a categorical kernel smooths a predictor's
// frequencies: p(v | c) = (1 - lambda) f(v | c) + lambda / K. Each `counts` is by bin (rows) and class (columns).
namespace thymus {

/// By least-squares cross-validation: (1 - S) / ((n - 1)(S - 1/K)) with S the sum of f², within [1/(n + 1), 1].
double crossValidatedLambda(const Matrix& counts, std::size_t c);

double cramersV(const Matrix& counts);
/// |Pearson's r| between the bin's number and the class's, so it depends on the order of the labels.
double pearsonOfCodes(const Matrix& counts);

void addKernelWeightings(Catalogue& catalogue);

} // namespace thymus
