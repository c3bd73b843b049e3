#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// The baseline: it gives every row the training rows' class shares.
void addMajority(Catalogue& catalogue);

} // namespace thymus
