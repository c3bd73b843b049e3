#pragma once

#include "core/eval/diagnostics.h"

// Whether a model's probabilities can be used as risks. Both set the positive class against the rest.
namespace thymus {

/// Logistic regressions of the class on the predicted log odds (Cox, 1958), with Wald intervals. NaN where a regression
/// has no finite answer.
struct CalibrationLine {
    /// 1 is ideal. Under 1, the probabilities are too near 0 and 1.
    Estimate slope;
    /// With the slope fixed at 1. 0 is ideal. Under 0, the probabilities are too high on average.
    Estimate intercept;
};

CalibrationLine calibrationLine(const Predictions& predictions, Code positive, std::size_t independentRows);

/// For the thresholds t = 1% to 99%: (true positives - false positives × t / (1 - t)) / rows (Vickers and Elkin, 2006).
std::vector<double> netBenefits(const Predictions& predictions, Code positive);

} // namespace thymus
