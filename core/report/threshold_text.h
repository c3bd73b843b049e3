#pragma once

#include "core/project/run.h"

namespace thymus {

/// With three digits, or more where those would round to 1.
std::string probabilityText(double probability);

/// The positive class, the thresholds and the costs, and how they were set.
std::string thresholdText(const Run& run, const DecisionSettings& decisions);

} // namespace thymus
