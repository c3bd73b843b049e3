#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// AdaBoost over any learner that the catalogue marks as boostable, with calibrated probabilities.
void addBoosting(Catalogue& catalogue);

} // namespace thymus
