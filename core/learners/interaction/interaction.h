#pragma once

#include "core/learners/catalogue.h"
#include "core/learners/interaction/term_search.h"

namespace thymus {

LearnerPtr makeInteractionLearner(Parameters& parameters, ModelExtension extend);

/// A Bayes model that also weighs evidence from pairs, triples and quadruples of predictors.
void addInteraction(Catalogue& catalogue);

} // namespace thymus
