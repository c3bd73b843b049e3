#pragma once

#include "core/filters/filter.h"

namespace thymus {

using TrainingChange = std::function<DataView(const DataView& training, const RunContext& context)>;

/// A step that drops, repeats or reweights training rows and lets all other rows pass. It has nothing to save.
FilterPtr makeTrainingFilter(TrainingChange change);
/// Whether a fitted step is of that kind, so that a model need not keep it.
bool changesTrainingRowsOnly(const FittedFilter& filter);

} // namespace thymus
