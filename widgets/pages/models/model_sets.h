#pragma once

#include "core/project/project.h"

namespace thymus {

/// The cards with just these learners ticked. A card that the user has changed is kept; one that another set changed
/// goes back to its defaults.
std::vector<ModelChoice> cardsWithSet(std::vector<ModelChoice> cards, const std::vector<Spec>& learners);

/// Whether just these learners are ticked, apart from the baseline.
bool showsSet(const std::vector<ModelChoice>& cards, const std::vector<Spec>& learners);

} // namespace thymus
