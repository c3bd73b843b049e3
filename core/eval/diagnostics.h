#pragma once

#include "core/eval/evaluation.h"

namespace thymus {

/// The 97.5% quantile of the normal distribution.
inline constexpr double normalQuantile = 1.959963984540054;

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

struct AucComparison {
    /// A place among the results.
    std::size_t other = 0;
    /// With all folds as one test set.
    PairedTest deLong;
    /// The test that the verdict uses for AUC. With one test set it is the same.
    PairedTest corrected;
};

/// One model against each other one but the baseline, whatever score ranks them. It needs their probabilities.
std::vector<AucComparison> compareAucs(const Evaluation& evaluation, std::size_t learner);

} // namespace thymus
