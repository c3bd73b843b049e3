#include "widgets/pages/results/chart_card.h"

#include "core/report/point_files.h"
#include "widgets/pages/results/result_access.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/score_figures.h"

#include <QMenu>
#include <QTabBar>

#include <utility>

namespace thymus {
namespace {

constexpr int lastChartTab = 4;

} // namespace

ChartCard::ChartCard(Workspace& workspace)
    : m_workspace(workspace),
      m_tabs(new QTabBar),
      m_chart(new Chart),
      m_calculate(makeButton(tr("Calculate"), [this] { calculateLearningCurve(); }, "quiet", "play-fill"))
{
    QPushButton* more = makeButton(tr("More"), {}, "quiet", "chevron-down");
    more->setAccessibleName(tr("More charts"));
    more->setMenu(new QMenu(more));
    for (int chart = 0; chart < std::ssize(resultCharts()); ++chart) {
        if (chart <= lastChartTab)
            m_tabs->setTabData(m_tabs->addTab(resultCharts()[chart].tab), chart);
        if (chart >= lastChartTab)
            more->menu()->addAction(resultCharts()[chart].tab, this, [this, chart] { chooseFromMenu(chart); });
    }
    m_tabs->setAccessibleName(tr("Chart"));
    m_tabs->setDrawBase(false);
    m_tabs->setStyleSheet("QTabBar::tab { padding: 7px 4px; }");
    connect(m_tabs, &QTabBar::currentChanged, this, &ChartCard::draw);
    connect(&m_learningCurveJob, &Job::ended, this, &ChartCard::draw);
    m_chart->controls()->addWidget(m_calculate);

    QHBoxLayout* header = rowOf({m_tabs, more}, 2);
    header->setStretch(0, 1);
    body()->setContentsMargins(12, 4, 12, 12);
    body()->addLayout(header);
    body()->addWidget(m_chart, 1);
}

void ChartCard::showModel(const RunPtr& run, std::size_t learner)
{
    m_learner = learner;
    if (std::exchange(m_run, run) != run)
        m_learningCurveJob.stop();
    draw();
}

const ResultChart& ChartCard::currentChart() const
{
    return resultCharts()[m_tabs->tabData(m_tabs->currentIndex()).toInt()];
}

void ChartCard::chooseFromMenu(int chart)
{
    m_tabs->setTabText(lastChartTab, resultCharts()[chart].tab);
    m_tabs->setTabData(lastChartTab, chart);
    m_tabs->setCurrentIndex(lastChartTab);
    if (lacksLearningCurve() && !m_learningCurveJob.isRunning())
        calculateLearningCurve();
    draw();
}

bool ChartCard::lacksLearningCurve() const
{
    return currentChart().draw == learningCurveFigure &&
           ResultOptions::of(m_workspace.settings()).learningCurveOf(*m_run) == nullptr;
}

void ChartCard::calculateLearningCurve()
{
    m_learningCurveJob.start([run = m_run, data = dataOfRun(m_workspace, m_run)](
                                 const RunContext& context) { return learningCurveOf(*run, data(context), context); },
                             [this, id = m_run->id](const LearningCurve& curve) {
                                 editResultOptions(m_workspace, tr("Calculate the learning curve"),
                                                   [&](ResultOptions& options) { options.learningCurves[id] = curve; });
                             });
    draw();
}

void ChartCard::draw()
{
    if (!m_run)
        return;
    const bool lacking = lacksLearningCurve();
    m_calculate->setVisible(lacking && !m_learningCurveJob.isRunning());
    const QString notice = !lacking                         ? QString()
                           : m_learningCurveJob.isRunning() ? tr("Training the models on fewer rows…")
                                                            : tr("Press Calculate to train the models on fewer rows");
    const auto work = [run = m_run, draw = currentChart().draw, notice,
                       focus = ResultFocus::of(*m_run, m_learner, m_workspace.settings())](const RunContext&) {
        Figure figure = draw(*run, focus);
        if (!notice.isEmpty()) {
            figure.x = figure.y = {.minimum = 0, .maximum = 1, .hidden = true};
            figure.annotations.push_back({0.5, 0.5, notice});
        }
        return figure;
    };
    m_drawingJob.start(work, [this, run = m_run, isRoc = currentChart().draw == rocFigure](const Figure& figure) {
        const auto everyPoint = [run](const std::filesystem::path& path, const RunContext& context) {
            writeRocCsv(path, run->evaluation, context);
        };
        m_chart->setFigure(figure);
        m_chart->setPointsWriter(isRoc ? everyPoint : Chart::PointsWriter());
    });
}

} // namespace thymus
