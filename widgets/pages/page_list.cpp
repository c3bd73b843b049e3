#include "widgets/pages/page.h"

#include "widgets/pages/data/data_page.h"
#include "widgets/pages/explain/explain_page.h"
#include "widgets/pages/models/models_page.h"
#include "widgets/pages/network/network_page.h"
#include "widgets/pages/predict/predict_page.h"
#include "widgets/pages/prepare/prepare_page.h"
#include "widgets/pages/report/report_page.h"
#include "widgets/pages/results/results_page.h"
#include "widgets/pages/study/study_page.h"
#include "widgets/pages/training/training_page.h"
#include "widgets/pages/welcome/welcome_page.h"

namespace thymus {
namespace {

template <class SomePage>
Page* makePage(Workspace& workspace)
{
    return new SomePage(workspace);
}

} // namespace

std::vector<PageEntry> pageList()
{
    std::vector<PageEntry> pages;
    pages.push_back({"welcome", Page::tr("Welcome"), "house", makePage<WelcomePage>});
    pages.push_back({"data", Page::tr("Data"), "table", makePage<DataPage>});
    pages.push_back({"prepare", Page::tr("Prepare"), "funnel", makePage<PreparePage>});
    pages.push_back({"models", Page::tr("Models"), "collection", makePage<ModelsPage>});
    pages.push_back({"training", Page::tr("Training"), "graph-up-arrow", makePage<TrainingPage>});
    pages.push_back({"results", Page::tr("Results"), "bar-chart-line", makePage<ResultsPage>});
    pages.push_back({"explain", Page::tr("Explain"), "lightbulb", makePage<ExplainPage>});
    pages.push_back({"predict", Page::tr("Predict"), "bullseye", makePage<PredictPage>, false, {".json"}});
    pages.push_back({"report", Page::tr("Report"), "file-earmark-text", makePage<ReportPage>});
    pages.push_back({"network",
                     Page::tr("Network"),
                     "diagram-3",
                     makePage<NetworkPage>,
                     true,
                     {".bif", ".xml", ".xmlbif", ".bifxml"}});
    // A folder has no extension.
    pages.push_back({"study", Page::tr("Study"), "grid-3x3", makePage<StudyPage>, true, {studyExtension, ""}});

    return pages;
}

} // namespace thymus
