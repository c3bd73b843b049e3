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
Code rarestClass(const Column& target);
Code rarestClass(std::span<const double> classWeights);
/// Of two classes such as 0 and 1, no and yes, or false and true, the second.
std::optional<Code> affirmativeClass(const std::vector<std::string>& classes);
/// The affirmative class, or else the rarest.
Code defaultPositiveClass(const DataView& rows);
/// Throws a `UsageError` that lists the classes.
Code classCode(const Attribute& target, const std::string& label);

} // namespace thymus
