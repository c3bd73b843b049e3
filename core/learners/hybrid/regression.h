#pragma once

#include "core/learners/hybrid/kernel_fit.h"

namespace thymus::hybrid {

/// One fit with one setting. A row's scores are the constant plus the kernel's sum.
struct Regression {
    KernelSum sum;
    std::vector<double> constant;
    /// The scores of the probes, from fits that have not seen them.
    Matrix heldOut;
    /// The summed log loss of `heldOut`, once it is calibrated.
    double loss = 0;

    /// Fits a slope and class biases to `heldOut`, so that all scores are log probabilities.
    void calibrate(std::span<const Code> labels, std::span<const double> weights);
};

/// In proportion to exp(-loss / temperature).
std::vector<double> sharesOf(std::span<const Regression> regressions);

/// The average by those shares, of regressions over the same regions.
KernelFit averaged(Regions regions, std::span<const Regression> regressions);

} // namespace thymus::hybrid
