#include "widgets/pages/results/results_page.h"

#include "core/base/text.h"
#include "core/eval/stored_rows.h"
#include "core/learners/catalogue.h"
#include "core/report/run_comparison.h"
#include "core/report/score_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/results/chart_card.h"
#include "widgets/pages/results/detail_tables.h"
#include "widgets/pages/results/errors_panel.h"
#include "widgets/pages/results/runs_view.h"
#include "widgets/pages/results/score_menu.h"
#include "widgets/pages/results/verdict_card.h"
#include "widgets/plots/figure.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollArea>
#include <QTableView>

#include <algorithm>
#include <utility>

namespace thymus {

ResultsPage::ResultsPage(Workspace& workspace)
    : Page(workspace, tr("Results")),
      m_verdict(new VerdictCard(workspace)),
      m_leaderboard(new TablePanel),
      m_errors(new ErrorsPanel(workspace)),
      m_details(new DetailTables(workspace)),
      m_charts(new ChartCard(workspace)),
      m_oneRun(makeOneRunView())
{
    addHeaderActions();
    body()->addWidget(m_oneRun);
    announceFailures(this, m_leaderboardJob);
    watch(m_charts->drawingJob(), tr("Drawing the chart"));
    watch(m_charts->learningCurveJob(), tr("Calculating the learning curve"));
    watch(m_errors->thresholdJob(), tr("Choosing the thresholds"));
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged, &Workspace::dataHashed);
    for (const auto event : {&Workspace::runStarted, &Workspace::projectEnding})
        connect(&workspace, event, this, [this] { showRunsView(false); });
}

void ResultsPage::addHeaderActions()
{
    m_runChoice = makeCombo(tr("Run"), [this](int index) { workspace().showRun(workspace().runs()[index]); }, 29);
    m_showRuns = makeButton({}, [this] { showRunsView(true); }, "quiet", "pencil");
    m_showRuns->setAccessibleName(tr("Name, compare or remove runs"));
    m_showRuns->setIconSize({18, 14});
    m_showRuns->setToolTip(m_showRuns->accessibleName());
    m_hideRuns = makeButton(tr("Back to one run"), [this] { showRunsView(false); });
    m_hideRuns->hide();
    const auto copyCommand = [this] {
        QApplication::clipboard()->setText(qt(shellCommand(workspace().settings().commandFor(*m_run))));
        announce(this, tr("Copied the command that repeats this run"));
    };
    m_oneRunActions =
        widgetOf(rowOf({m_runChoice, m_showRuns, makeButton(tr("Copy command"), copyCommand, "", "terminal"),
                        makeButton(tr("Save model…"), [this] { saveModel(); }, "", "download")}));
    headerActions()->addLayout(rowOf(
        {m_oneRunActions, m_hideRuns,
         makeButton(tr("Write a report"), [this] { workspace().pageRequested("report"); }, "", "file-earmark-text")}));
}

QWidget* ResultsPage::makeOneRunView()
{
    m_leaderboard->setVisibleRows(12);
    m_leaderboard->controls()->addWidget(makeScoreMenuButton(workspace()));
    connect(m_leaderboard->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                const std::vector<std::size_t> ranking =
                    m_run ? m_run->evaluation.ranking() : std::vector<std::size_t>();
                if (row.isValid() && row.row() < std::ssize(ranking) &&
                    std::exchange(m_learner, ranking[row.row()]) != m_learner)
                    invalidate();
            });
    QWidget* tables =
        scrolling(widgetOf(columnOf({m_verdict, new Card(m_leaderboard), m_errors, m_details, nullptr}, 12)));
    QHBoxLayout* layout = rowOf({}, 4);
    for (const auto& [half, stretch] : {std::pair<QWidget*, int>(tables, 56), {m_charts, 44}}) {
        half->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        layout->addWidget(half, stretch);
    }
    return widgetOf(layout);
}

void ResultsPage::showRunsView(bool shown)
{
    if (shown && m_runs == nullptr)
        body()->addWidget(m_runs = new RunsView(workspace()));
    if (m_runs == nullptr)
        return;
    const bool focused = m_showRuns->hasFocus() || m_hideRuns->hasFocus();
    m_oneRun->setVisible(!shown);
    m_oneRunActions->setVisible(!shown);
    m_runs->setVisible(shown);
    m_hideRuns->setVisible(shown);
    if (focused)
        (shown ? m_hideRuns : m_showRuns)->setFocus();
    invalidate();
}

void ResultsPage::refresh()
{
    if (std::exchange(m_run, workspace().currentRun()) != m_run && m_run)
        m_learner = m_run->evaluation.ranking().front();
    if (!requireRun())
        return;
    if (m_oneRun->isHidden()) {
        // The present settings say nothing about a comparison of runs.
        showContent();
        m_runs->refresh();
        return;
    }
    const std::vector<RunPtr>& runs = workspace().runs();
    fillCombo(m_runChoice, qt(runNames(runs, ResultOptions::of(workspace().settings()))),
              static_cast<int>(std::ranges::find(runs, m_run) - runs.begin()));
    m_runChoice->setToolTip(plainToolTip(m_runChoice->currentText()));
    m_showRuns->setText(runs.size() > 1 ? tr("Compare runs") : QString());
    m_showRuns->setIcon(themedIcon(runs.size() > 1 ? "collection" : "pencil", &Theme::muted));
    m_verdict->showRun(m_run);
    showLeaderboard();
    m_errors->showModel(m_run, m_learner);
    m_charts->showModel(m_run, m_learner);
    m_details->showModel(m_run, m_learner);
}

void ResultsPage::showLeaderboard()
{
    const DecisionSettings& decisions = workspace().settings().decisionOf(*m_run);
    const auto work = [run = m_run, decisions, choice = ResultOptions::of(workspace().settings()).scores](
                          const RunContext&) { return leaderboardTable(run->evaluation, decisions, choice); };
    const auto show = [this, run = m_run](Table table) {
        const std::vector<std::size_t> ranking = run->evaluation.ranking();
        const auto selected = std::ranges::find(ranking, m_learner) - ranking.begin();
        m_leaderboard->setTable(std::move(table), [ranking, run](int row, int column, int role) -> QVariant {
            if (role == Qt::DecorationRole && column == 0)
                return swatchIcon(modelInk(run->experiment.learners, ranking[row]).in(theme()));
            return {};
        });
        m_leaderboard->view()->selectRow(static_cast<int>(selected));
    };
    // Only thresholds need a pass over the rows.
    if (hasThresholds(m_run->evaluation, decisions))
        return m_leaderboardJob.start(work, show);
    m_leaderboardJob.stop();
    show(work(RunContext()));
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
