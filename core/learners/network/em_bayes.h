#pragma once

#include "core/learners/catalogue.h"

namespace thymus {

/// `em-nb`: naive Bayes that also learns from rows with no class. It fits on the labelled rows, shares each other
/// row among the classes by its posterior, fits again, and repeats.
void addEmBayes(Catalogue& catalogue);

} // namespace thymus
