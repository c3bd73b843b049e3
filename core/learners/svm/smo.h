#pragma once

#include "core/base/run_context.h"
#include "core/learners/encoding/row_distances.h"

namespace thymus {

/// A kernel as a function of the squared distance d². Gaussian: exp(-gamma d²). Linear: -d²/2, which gives the same
/// machine as the dot product, since the coefficients sum to 0.
struct SvmKernel {
    /// 0 for the linear kernel.
    double gamma = 0;

    /// In place, for whole tiles.
    void ofDistances(std::span<float> values) const;
    double diagonal() const { return gamma > 0 ? 1 : 0; }
};

/// Its decision value is bias + sum of coefficient × kernel.
struct TwoClassMachine {
    std::vector<double> coefficients;
    double bias = 0;
};

/// Sequential minimal optimisation with the second-order choice of Fan, Chen and Lin (2005). A row's coefficient lies
/// between 0 and its limit, which is positive for one class and negative for the other.
TwoClassMachine solveMachine(const RowDistances& rows, std::span<const double> limits, const SvmKernel& kernel,
                             const RunContext& context);

} // namespace thymus
