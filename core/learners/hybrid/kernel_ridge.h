#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/learners/encoding/row_distances.h"

namespace thymus {

/// Gaussian, exp(-rate × d²), or Laplace, exp(-sqrt(rate × d²)).
struct SimilarityKernel {
    bool laplace = false;
    float rate = 1;

    bool operator==(const SimilarityKernel&) const = default;
};

/// Each has a row for each training row and a column for each target.
struct RidgeSolution {
    Matrix coefficients;
    /// What the regression gives a row when it is fitted without that row.
    Matrix heldOut;
};

/// Kernel ridge regression. With G the rows' similarities plus `ridges` on the diagonal, the coefficients are
/// a = G⁻¹y, and row i left out gets y_i - a_i / (G⁻¹)_ii (Rifkin and Lippert, 2007).
RidgeSolution solveKernelRidge(const RowDistances& rows, SimilarityKernel kernel, std::span<const double> ridges,
                               const Matrix& targets, const RunContext& context);

} // namespace thymus
