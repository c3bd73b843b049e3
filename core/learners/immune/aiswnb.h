#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

Citation aiswnbPaper();

/// Naive Bayes whose attribute weights an artificial immune system evolves.
void addImmuneSearch(Catalogue& catalogue);

} // namespace thymus
