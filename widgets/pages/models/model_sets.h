#pragma once

#include "core/project/project.h"
#include "core/study/study_plan.h"

namespace thymus {

/// Ticks just the set's learners, and gives a paper's set its plain folds. A card that the user has changed is kept;
/// one that another set changed goes back to its defaults.
void chooseSet(Settings& settings, const StudyPreset& set);

/// Whether just these learners are ticked, apart from the baseline.
bool showsSet(const std::vector<ModelChoice>& cards, const std::vector<Spec>& learners);

} // namespace thymus
