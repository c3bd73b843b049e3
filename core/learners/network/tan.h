#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// Tree-augmented naive Bayes: besides the class, each predictor may depend on one other, chosen by the maximum
/// spanning tree of I(A; B | C).
void addTan(Catalogue& catalogue);

} // namespace thymus
