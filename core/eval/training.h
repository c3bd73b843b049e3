#pragma once

#include "core/eval/trained_model.h"
#include "core/learners/learner.h"

namespace thymus {

/// Refuses rows from which nothing can be learned, and warns of rows without a class.
void checkTrainable(const DataView& data, const RunContext& context);

/// The baseline skips the preparation: balancing the classes would change what it stands for.
LearnerPtr preparedLearner(const Preparation& preparation, const Spec& spec);

/// Leaves out the rows without a class, unless the learner can use them.
ModelPtr fitModel(const Learner& learner, const DataView& rows, const RunContext& context);

/// Fits on all rows.
TrainedModel trainModel(const DataView& data, const Preparation& preparation, const Spec& spec,
                        const RunContext& context);

/// The rarest class that occurs; the last of them on a tie.
Code defaultPositiveClass(const Column& target);
Code defaultPositiveClass(std::span<const double> classWeights);
/// Throws a `UsageError` that lists the classes.
Code classCode(const Attribute& target, const std::string& label);

} // namespace thymus
