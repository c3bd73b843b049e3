#pragma once

#include "core/report/model_use.h"
#include "widgets/report/document.h"

namespace thymus {

/// One page: how good the model is, what drives it, and what acting on it is worth. `settings`, if any, hold the user's
/// edits of the figure. The page keeps `spare` pixels free. Throws `Error` if no rows can test the model.
Document managerSummaryOf(const ModelUse& use, const RunContext& context, const Settings* settings = nullptr,
                          int spare = 0);

/// As `writeReport` does.
void writeManagerSummary(const std::filesystem::path& path, const ModelUse& use, const RunContext& context,
                         const Settings* settings = nullptr);

} // namespace thymus
