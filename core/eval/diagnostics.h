#pragma once

#include "core/eval/evaluation.h"

namespace thymus {

/// A score with its 95% interval. NaN where it is not defined.
struct Estimate {
    double value = missingNumber;
    double low = missingNumber;
    double high = missingNumber;
};

/// Wilson's interval for a share of `rows` independent rows.
Estimate wilsonEstimate(double share, double rows);

/// The positive class against the rest, except for accuracy and AUC, which are over all classes.
struct Diagnostics {
    Estimate sensitivity;
    Estimate specificity;
    Estimate positivePredictiveValue;
    Estimate negativePredictiveValue;
    Estimate positiveLikelihoodRatio;
    Estimate negativeLikelihoodRatio;
    Estimate accuracy;
    Estimate auc;
};

/// A row counts once however often it was tested, and so does a group. `confusion` may be at any threshold.
Diagnostics diagnose(const LearnerResult& result, const Confusion& confusion, Code positive);

} // namespace thymus
