#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// `network`: any Bayesian network as a classifier, from a file or with a learned structure.
void addNetworkLearner(Catalogue& catalogue);

} // namespace thymus
