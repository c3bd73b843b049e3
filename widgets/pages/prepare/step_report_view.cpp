#include "widgets/pages/prepare/step_report_view.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/plots/chart.h"

namespace thymus {
namespace {

Figure stepRankingFigure(const StepReport& report)
{
    constexpr std::size_t mostBars = 25;
    const std::size_t count = std::min(mostBars, report.ranking.size());
    Figure figure{.title = qt(report.table.title),
                  .hint = StepReportView::tr("Learned from all rows."),
                  .x = {qt(report.scoreName)}};
    if (count < report.ranking.size())
        figure.hint += ' ' + StepReportView::tr("The first %1 of %2 are drawn.")
                                 .arg(countLabel(count), countLabel(report.ranking.size()));
    figure.series = {
        {.kind = Series::Kind::Bars, .name = StepReportView::tr("Kept")},
        {.kind = Series::Kind::Bars, .name = StepReportView::tr("Not kept"), .ink = Ink{&Theme::muted}.faded(0.45)}};
    for (const RankedColumn& column : std::span(report.ranking).first(count)) {
        figure.series[column.kept ? 0 : 1].add(column.score, static_cast<double>(figure.y.categories.size()));
        figure.y.categories << qt(column.name);
    }
    std::erase_if(figure.series, [](const Series& series) { return series.x.empty(); });
    figure.printSize.setHeight(std::max(300, 130 + 18 * static_cast<int>(count)));
    return figure;
}

} // namespace

StepReportView::StepReportView() : m_chart(new Chart), m_table(new TablePanel)
{
    QHBoxLayout* layout = rowOf({new Card(m_chart), new Card(m_table)}, 12);
    layout->setStretch(0, 2);
    layout->setStretch(1, 3);
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

void StepReportView::showReport(const StepReport& report)
{
    m_chart->setFigure(stepRankingFigure(report));
    m_table->setTable(report.table);
}

} // namespace thymus
