#pragma once

#include "core/base/matrix.h"
#include "core/eval/plan.h"

namespace thymus {

/// How each model's score grows with its training rows.
struct LearningCurve {
    /// As `EvaluationPlan::description`.
    std::string evaluation;
    /// The mean number of training rows at each point, rising.
    std::vector<double> rows;
    /// A row for each learner and a column for each point. NaN for the baseline.
    Matrix testScores;
    /// On the rows that the model was fitted on.
    Matrix trainingScores;

    Json toJson() const;
    static LearningCurve fromJson(const Json& json);
};

/// Fits each learner on growing shares of each fold's training rows, and always tests on the whole fold.
/// Leave-one-out is replaced by 10 folds.
LearningCurve learningCurve(const DataView& data, const std::optional<DataView>& testRows, const Experiment& experiment,
                            Criterion criterion, const RunContext& context);

} // namespace thymus
