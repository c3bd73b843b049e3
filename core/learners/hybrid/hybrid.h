#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// `interaction` with one more term: evidence from similar training rows.
void addHybrid(Catalogue& catalogue);

} // namespace thymus
