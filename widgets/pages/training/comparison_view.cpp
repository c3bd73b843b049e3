#include "widgets/pages/training/comparison_view.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/search_figures.h"

namespace thymus {

ComparisonView::ComparisonView()
    : m_chart(new Chart), m_table(new TablePanel), m_view(makeCombo(tr("Axes"), [this](int) { draw(); }, 14))
{
    fillCombo(m_view, {tr("By evaluations"), tr("By time"), tr("Gap to the optimum")}, 0);
    m_chart->controls()->addWidget(m_view);
    QHBoxLayout* layout = rowOf({}, 12);
    for (const auto& [card, stretch] : {std::pair(new Card(m_chart), 46), std::pair(new Card(m_table), 54)}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        layout->addWidget(card, stretch);
    }
    setLayout(layout);
}

void ComparisonView::showRun(RunPtr run, std::size_t focus)
{
    m_run = std::move(run);
    m_focus = focus;
    draw();
}

void ComparisonView::draw()
{
    const std::vector<Convergence> searches = convergencesOf(*m_run);
    m_chart->setFigure(
        convergenceComparisonFigure(*m_run, searches, static_cast<ConvergenceView>(m_view->currentIndex()), m_focus));
    Table table = convergenceTable(*m_run, searches);
    if (searches.size() == 1)
        table.note +=
            ' ' + tr("To compare settings or optimisers, tick more of them on the Models page.").toStdString();
    m_table->setTable(std::move(table));
}

} // namespace thymus
