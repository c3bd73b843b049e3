#include "widgets/pages/results/roc_export.h"

#include "core/base/files.h"
#include "core/report/point_files.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/plots/figure_export.h"
#include "widgets/plots/result_figures.h"
#include "widgets/workspace/workspace.h"

namespace thymus {

void exportRoc(QWidget* origin, const Workspace& workspace, Job& job, const std::filesystem::path& path)
{
    const RunPtr& run = workspace.currentRun();
    if (extensionOf(path) == ".csv")
        saveInBackground(origin, job, path,
                         [path, run](const RunContext& context) { writeRocCsv(path, run->evaluation, context); });
    else
        saveAndAnnounce(origin, path,
                        [&] { writeFigure(path, rocFigure(*run, {0, workspace.decisionFor(*run, 0).positive})); });
}

} // namespace thymus
