#pragma once

#include <span>

namespace thymus {

/// One number for each class in each.
struct BellTerms {
    const double* means;
    const double* inverseDeviations;
    const double* logPeaks;
    std::size_t classes;
};

/// Adds `weight` times each class's log density to a row of `scores` for each value that is not NaN.
void addBellEvidence(const BellTerms& bells, std::span<const double> values, double weight, double* scores);

} // namespace thymus
