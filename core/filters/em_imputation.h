#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

/// Fills the gaps of the columns whose method is `Em` from the other cells of their row, by a Bayesian network that
/// EM learns from the training rows. The class has no part in it, since new rows have none.
FittedFilterPtr fitEmImputation(const StepInput& input);
FittedFilterPtr loadEmImputation(const Json& state, const Schema& schema);

} // namespace thymus
