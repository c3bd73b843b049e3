#include "widgets/pages/page.h"

#include "widgets/pages/data/data_page.h"
#include "widgets/pages/explain/explain_page.h"
#include "widgets/pages/network/network_page.h"
#include "widgets/pages/predict/predict_page.h"
#include "widgets/pages/prepare/prepare_page.h"
#include "widgets/pages/study/study_page.h"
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

    // models collection

    // training graph-up-arrow

    // results bar-chart-line

    pages.push_back({"explain", Page::tr("Explain"), "lightbulb", makePage<ExplainPage>});

    pages.push_back({"predict", Page::tr("Predict"), "bullseye", makePage<PredictPage>, false, {".json"}});

    // report file-earmark-text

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
