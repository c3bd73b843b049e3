#pragma once

#include "core/project/run_data.h"
#include "core/report/result_options.h"
#include "widgets/workspace/workspace.h"

// What the parts of the Results page need from the workspace.
namespace thymus {

/// For a job: gives the open table if that is the run's, and otherwise reads the run's file again.
std::function<RunData(const RunContext&)> dataOfRun(const Workspace& workspace, const RunPtr& run);

/// As `Workspace::edit`.
void editResultOptions(Workspace& workspace, const QString& description,
                       const std::function<void(ResultOptions&)>& change);

} // namespace thymus
