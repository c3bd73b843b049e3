#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// A Bayes model that also weighs evidence from pairs, triples and quadruples of predictors.
void addInteraction(Catalogue& catalogue);

} // namespace thymus
