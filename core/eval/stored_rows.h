#pragma once

#include "core/eval/trained_model.h"

namespace thymus {

/// For whoever saves these models, if any of them can hold training rows.
void warnOfStoredRows(std::span<const TrainedModel> models, const RunContext& context);

} // namespace thymus
