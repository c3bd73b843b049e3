#include "widgets/pages/page.h"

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
    // data table

    // prepare funnel

    // models collection

    // training graph-up-arrow

    // results bar-chart-line

    // explain lightbulb

    // predict bullseye

    // report file-earmark-text

    // network diagram-3

    // study grid-3x3

    return pages;
}

} // namespace thymus
