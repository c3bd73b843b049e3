#pragma once

#include "core/base/matrix.h"
#include "core/learners/logistic/logistic_loss.h"

namespace thymus {

/// Past this many coefficients no matrix of second derivatives is formed.
inline constexpr std::size_t maxCoefficientsWithErrors = 1000;

struct LogisticFit {
    std::vector<double> point;
    /// Of the point, if there is no ridge and it is small enough. A feature that follows from those before it has a
    /// coefficient of 0 and a variance of 0.
    Matrix covariance = {};
};

LogisticFit fitLogistic(const LogisticLoss& loss, const RunContext& context);

} // namespace thymus
