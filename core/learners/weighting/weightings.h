#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// The published attribute weightings, each over any density of naive Bayes.
void addWeightings(Catalogue& catalogue);

} // namespace thymus
