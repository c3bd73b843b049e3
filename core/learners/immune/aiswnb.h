#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

Citation aiswnbPaper();

/// Naive Bayes whose attribute weights an artificial immune system evolves, and the same with three other optimisers.
void addImmuneSearch(Catalogue& catalogue);

} // namespace thymus
