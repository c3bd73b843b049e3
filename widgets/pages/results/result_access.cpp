#include "widgets/pages/results/result_access.h"

namespace thymus {

std::function<RunData(const RunContext&)> dataOfRun(const Workspace& workspace, const RunPtr& run)
{
    return [run, table = workspace.hasDataOf(*run) ? workspace.table() : nullptr](const RunContext& context) {
        return table ? RunData{table->dataset, table->edited} : readRunData(*run, context);
    };
}

void editResultOptions(Workspace& workspace, const QString& description,
                       const std::function<void(ResultOptions&)>& change)
{
    workspace.edit(description, [&](Settings& settings) {
        ResultOptions options = ResultOptions::of(settings);
        change(options);
        options.storeIn(settings);
    });
}

} // namespace thymus
