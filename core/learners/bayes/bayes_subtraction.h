#pragma once

#include "core/base/spec.h"
#include "core/learners/model.h"

#include <functional>

namespace thymus {

/// The model that all rows but some would give, in a time that does not grow with the others. Null for the few rows
/// that subtraction cannot take out, such as the only one with a label.
using ModelWithout = std::function<ModelPtr(const DataView& leftOut)>;

/// Empty unless the learner is plain naive Bayes and, on these rows, learns nothing but counts and sums. Cuts, kernels,
/// filled cells and vocabularies depend on each row in other ways.
ModelWithout subtractionFrom(const DataView& rows, const Spec& learner, const RunContext& context);

} // namespace thymus
