#pragma once

#include "core/filters/filter.h"
#include "core/learners/learner.h"

namespace thymus {

/// Filters and a learner as one learner, so that every fold refits its own filters and nothing can leak.
/// It also brings text into the form that the learner takes.
LearnerPtr makePipeline(const Preparation& preparation, const Spec& learner);

struct Catalogue;
void addPipeline(Catalogue& catalogue);

} // namespace thymus
