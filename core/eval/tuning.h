#pragma once

#include "core/eval/plan.h"
#include "core/learners/learner.h"

namespace thymus {

inline constexpr int tuningFolds = 5;

/// How a learner's values were chosen, by cross-validation inside its training rows.
struct Tuning {
    struct Point {
        /// One for each key.
        std::vector<std::string> values;
        /// NaN if the rows were too few.
        double score = missingNumber;
        /// Over the folds; NaN with fewer than two.
        double spread = missingNumber;
    };

    std::vector<std::string> keys;
    Criterion criterion = Criterion::Accuracy;
    /// In the order of `tuningCandidates`.
    std::vector<Point> points;
    std::size_t chosen = 0;

    /// Such as "k=5".
    std::string settingsAt(std::size_t point) const;

    Json toJson() const;
    static Tuning fromJson(const Json& json);
};

/// Scores each candidate of a spec that leaves a choice. Every inner fold fits the preparation again.
Tuning tune(const DataView& training, const Preparation& preparation, const Spec& spec, const RunContext& context);

/// Tunes, and then fits the chosen candidate.
LearnerPtr makeTuningLearner(const Preparation& preparation, const Spec& spec);

} // namespace thymus
