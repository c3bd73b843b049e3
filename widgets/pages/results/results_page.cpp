#include "widgets/pages/results/results_page.h"

#include "core/base/text.h"
#include "core/eval/stored_rows.h"
#include "core/learners/catalogue.h"
#include "core/report/point_files.h"
#include "core/report/result_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/results/errors_panel.h"
#include "widgets/pages/results/verdict_card.h"
#include "widgets/plots/chart.h"
#include "widgets/plots/result_figures.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollArea>
#include <QTabBar>
#include <QTableView>

#include <algorithm>
#include <utility>

namespace thymus {

ResultsPage::ResultsPage(Workspace& workspace)
    : Page(workspace, tr("Results")),
      m_verdict(new VerdictCard(workspace)),
      m_leaderboard(new TablePanel),
      m_errors(new ErrorsPanel(workspace)),
      m_tabs(new QTabBar),
      m_chart(new Chart)
{
    addHeaderActions();
    m_leaderboard->setVisibleRows(12);
    connect(m_leaderboard->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (row.isValid() && m_run && m_learner != m_run->evaluation.ranking()[row.row()]) {
                    m_learner = m_run->evaluation.ranking()[row.row()];
                    invalidate();
                }
            });
    QVBoxLayout* tables = columnOf({m_verdict, new Card(m_leaderboard), m_errors, nullptr}, 12);
    QWidget* left = scrolling(widgetOf(tables));
    QWidget* right = makeChartCard();
    QHBoxLayout* layout = rowOf({}, 4);
    for (const auto& [half, stretch] : {std::pair(left, 56), std::pair(right, 44)}) {
        half->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        layout->addWidget(half, stretch);
    }
    body()->addLayout(layout);

    watch(m_chartJob, tr("Drawing the chart"));
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged, &Workspace::dataHashed);
}

void ResultsPage::addHeaderActions()
{
    m_runChoice = makeCombo(tr("Run"), [this](int index) { workspace().showRun(workspace().runs()[index]); }, 22);
    const auto copyCommand = [this] {
        QApplication::clipboard()->setText(qt(shellCommand(workspace().settings().commandFor(*m_run))));
        announce(this, tr("Copied the command that repeats this run"));
    };
    headerActions()->addLayout(rowOf(
        {m_runChoice, makeIconButton("trash", tr("Remove this run"), [this] { workspace().removeRun(m_run); }),
         makeButton(tr("Copy command"), copyCommand, "", "terminal"),
         makeButton(
             tr("Save model…"), [this] { saveModel(); }, "", "download"),
         makeButton(tr("Write a report"), [this] { workspace().pageRequested("report"); }, "", "file-earmark-text")}));
}

QWidget* ResultsPage::makeChartCard()
{
    for (const ResultChart& chart : resultCharts())
        m_tabs->addTab(chart.tab);
    m_tabs->setAccessibleName(tr("Chart"));
    m_tabs->setDrawBase(false);
    m_tabs->setStyleSheet("QTabBar::tab { padding: 7px 5px; }");
    connect(m_tabs, &QTabBar::currentChanged, this, &ResultsPage::showChart);
    auto* card = new Card(m_tabs);
    card->body()->setContentsMargins(12, 4, 12, 12);
    card->body()->addWidget(m_chart, 1);
    return card;
}

void ResultsPage::refresh()
{
    const bool changed = std::exchange(m_run, workspace().currentRun()) != workspace().currentRun();
    if (!requireRun())
        return;
    if (changed)
        showRun();
    showRunChoices();
    m_verdict->showRun(m_run);
    m_errors->showModel(m_run, m_learner);
    showChart();
}

void ResultsPage::showRunChoices()
{
    const std::vector<RunPtr>& runs = workspace().runs();
    QStringList names;
    for (const RunPtr& run : runs)
        names << tr("Run %1: %2, %3")
                     .arg(QString::number(names.size() + 1), pathText(run->source.path.filename()),
                          qt(run->finishedAt).mid(11, 5));
    fillCombo(m_runChoice, names, static_cast<int>(std::ranges::find(runs, m_run) - runs.begin()));
}

void ResultsPage::showRun()
{
    const Evaluation& evaluation = m_run->evaluation;
    const std::vector<std::size_t> ranking = evaluation.ranking();
    m_learner = ranking.front();
    m_leaderboard->setTable(
        leaderboardTable(evaluation),
        [ranking, learners = m_run->experiment.learners](int row, int column, int role) -> QVariant {
            if (role == Qt::DecorationRole && column == 0)
                return swatchIcon(modelInk(learners, ranking[row]).in(theme()));
            return {};
        });
    m_leaderboard->view()->selectRow(0);
}

void ResultsPage::showChart()
{
    if (!m_run)
        return;
    const ResultChart& chart = resultCharts()[m_tabs->currentIndex()];
    const ResultFocus focus{m_learner, workspace().decisionFor(*m_run, m_learner).positive};
    m_chartJob.start([run = m_run, draw = chart.draw, focus](const RunContext&) { return draw(*run, focus); },
                     [this, run = m_run, isRoc = chart.draw == rocFigure](const Figure& figure) {
                         const auto everyPoint = [run](const std::filesystem::path& path, const RunContext& context) {
                             writeRocCsv(path, run->evaluation, context);
                         };
                         m_chart->setFigure(figure);
                         m_chart->setPointsWriter(isRoc ? everyPoint : Chart::PointsWriter());
                     });
}

void ResultsPage::saveModel()
{
    const TrainedModel model = workspace().modelOf(*m_run, m_learner);
    const auto path =
        askSavePath(this, tr("Save %1").arg(qt(displayName(model.spec))),
                    pathText(m_run->source.path.stem()) + '-' + qt(model.spec.id), {tr("Models (*.json)")});
    saveInBackground(this, path, [path, model](const RunContext& context) {
        writeModelFile(path, model);
        warnOfStoredRows({&model, 1}, context);
    });
}

} // namespace thymus
