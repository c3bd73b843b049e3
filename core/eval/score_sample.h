#pragma once

#include "core/eval/plan.h"
#include "core/eval/significance.h"

#include <limits>

namespace thymus {

struct Evaluation;
struct LearnerResult;

/// A pooled score with values that show how much it could vary. Samples from the same folds pair up.
struct ScoreSample {
    Criterion criterion = Criterion::Accuracy;
    double score = 0;
    /// One for each fold or, in a single test set, for each row or group. NaN for a fold without the score.
    std::vector<double> values = {};
    double testToTrainingRatio = 0;
    /// How many different rows or groups were tested; 0 if that is not known.
    std::size_t independentRows = 0;
    /// The values are DeLong's components of an AUC.
    bool byDeLong = false;
};

/// Needs the result's metrics and probabilities. Rows of one test set are pooled into at most `mostValues` values.
ScoreSample sampleOf(const Evaluation& evaluation, const LearnerResult& result, Criterion criterion,
                     std::size_t mostValues = std::numeric_limits<std::size_t>::max());

/// Of the first score less the second.
PairedTest testDifference(const ScoreSample& first, const ScoreSample& second);

} // namespace thymus
