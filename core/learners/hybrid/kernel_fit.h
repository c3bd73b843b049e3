#pragma once

#include "core/data/folds.h"
#include "core/learners/hybrid/similar_rows_term.h"

namespace thymus {

/// One kind of kernel, as the average of several calibrated regressions on the class indicators.
struct KernelFit {
    SimilarRowsTerm::Metric metric;
    std::vector<double> constant;
    /// Log scores for the probes, from regressions that have not seen them.
    Matrix heldOut;
};

/// Rows in random order. The first few are the probes, on which the fit is judged.
struct KernelTask {
    const DataView& rows;
    const EncodedRows& cells;
    /// One for each probe.
    std::span<const double> probeWeights;
    /// If rows depend on each other, these test the regressions. Otherwise each row is left out alone.
    std::span<const Fold> folds;
};

KernelFit fitKernel(const KernelTask& task, bool laplace, const std::vector<float>& scales, const RunContext& context);

/// -sum of weight × ln P(own class), over the first rows of `scores`.
double summedLogLoss(const Matrix& scores, std::span<const Code> labels, std::span<const double> weights);

} // namespace thymus
