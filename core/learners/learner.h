#pragma once

#include "core/learners/model.h"

namespace thymus {

struct BayesOptions;

/// A configured method. Stateless: one learner fits many folds at once.
class Learner {
public:
    virtual ~Learner() = default;

    /// `training` has at least one labelled row, and may lack some of the schema's classes.
    virtual ModelPtr fit(const DataView& training, const RunContext& context) const = 0;
    /// Unless this is true, every row given to `fit` has a class.
    virtual bool learnsFromUnlabelledRows() const { return false; }
    /// How it describes each predictor, if it does so as naive Bayes does.
    virtual const BayesOptions* bayesOptions() const { return nullptr; }
};

using LearnerPtr = std::shared_ptr<const Learner>;

} // namespace thymus
