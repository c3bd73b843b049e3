#include "widgets/pages/results/detail_tables.h"

#include "core/report/diagnostic_tables.h"
#include "core/report/score_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/results/result_access.h"

#include <utility>

namespace thymus {
namespace {

void showCardUnlessEmpty(TablePanel* panel, Table table)
{
    panel->parentWidget()->setVisible(!table.rows.empty());
    panel->setTable(std::move(table));
}

} // namespace

DetailTables::DetailTables(Workspace& workspace)
    : m_workspace(workspace),
      m_diagnostics(new TablePanel),
      m_deLong(new TablePanel),
      m_subgroups(new TablePanel),
      m_folds(new TablePanel),
      m_diagnosticsScope(makeCombo(
          tr("Diagnostic scores of"), [this](int) { showScores(); }, 8)),
      m_foldsScope(makeCombo(
          tr("Scores by fold of"), [this](int) { showScores(); }, 8)),
      m_subgroupProblem(makeParagraph({}, "error"))
{
    for (TablePanel* panel : {m_diagnostics, m_deLong, m_subgroups, m_folds})
        panel->setVisibleRows(12);
    for (QComboBox* scope : {m_diagnosticsScope, m_foldsScope})
        scope->addItems({tr("This model"), tr("All models")});
    m_diagnostics->controls()->addWidget(m_diagnosticsScope);
    m_folds->controls()->addWidget(m_foldsScope);
    const auto chooseColumn = [this](int index) {
        editResultOptions(m_workspace, tr("Choose the subgroups"), [&](ResultOptions& options) {
            options.subgroupsBy = index == 0 ? std::string() : m_column->currentText().toStdString();
        });
    };
    m_column = makeCombo(tr("Subgroups by"), chooseColumn, 18);
    auto* subgroupCard = new Card(widgetOf(rowOf({makeLabel(tr("Subgroups by"), "heading"), m_column, nullptr})));
    subgroupCard->body()->addWidget(m_subgroupProblem);
    subgroupCard->body()->addWidget(m_subgroups);
    setLayout(columnOf({new Card(m_diagnostics), new Card(m_deLong), subgroupCard, new Card(m_folds)}, 12));

    connect(&m_scoresJob, &Job::ended, this, [this] {
        if (std::exchange(m_outdated, false)) {
            showScores();
            showSubgroups();
        }
    });
    announceFailures(this, m_scoresJob);
    announceFailures(this, m_deLongJob);
    connect(&m_subgroupsJob, &Job::failed, this, &DetailTables::showSubgroupProblem);
}

void DetailTables::showModel(const RunPtr& run, std::size_t learner)
{
    const bool otherRun = std::exchange(m_run, run) != run;
    if (otherRun) {
        m_groups.reset();
        fillCombo(m_column, QStringList(tr("No column")) + qt(subgroupColumns(*run)), 0);
    }
    const bool otherModel = std::exchange(m_learner, learner) != learner || otherRun;
    if (otherModel) {
        m_deLongJob.start([run, learner](const RunContext&) { return deLongTable(run->evaluation, learner); },
                          [this](Table table) { showCardUnlessEmpty(m_deLong, std::move(table)); });
    }
    // While the slider is dragged over a large table, only the latest threshold is worked out next.
    m_outdated = m_scoresJob.isRunning() && !otherModel;
    if (!m_outdated) {
        showScores();
        showSubgroups();
    }
}

void DetailTables::showScores()
{
    const auto work = [run = m_run, learner = m_learner, decisions = m_workspace.settings().decisionOf(*m_run),
                       choice = ResultOptions::of(m_workspace.settings()).scores,
                       allDiagnostics = m_diagnosticsScope->currentIndex() == 1,
                       allFolds = m_foldsScope->currentIndex() == 1](const RunContext& context) {
        const Evaluation& evaluation = run->evaluation;
        const LearnerResult& result = evaluation.results[learner];
        Table folds = !hasFoldScores(evaluation) ? Table()
                      : allFolds                 ? foldsOfModelsTable(evaluation, decisions)
                                                 : foldTable(evaluation, result, decisions, choice);
        context.throwIfStopped();
        return std::pair(allDiagnostics ? diagnosticsOfModelsTable(evaluation, decisions)
                                        : diagnosticTable(evaluation, result, decisions),
                         std::move(folds));
    };
    m_scoresJob.start(work, [this](std::pair<Table, Table> tables) {
        m_diagnostics->setTable(std::move(tables.first));
        showCardUnlessEmpty(m_folds, std::move(tables.second));
    });
}

void DetailTables::showSubgroups()
{
    const std::string column = ResultOptions::of(m_workspace.settings()).subgroupsBy;
    m_column->setCurrentIndex(std::max(0, m_column->findText(qt(column))));
    if (m_column->currentIndex() == 0) {
        m_subgroupsJob.stop();
        showSubgroupProblem({});
        return;
    }
    const auto work = [run = m_run, learner = m_learner, column, decisions = m_workspace.settings().decisionOf(*m_run),
                       known = m_groups && m_groups->column == column ? m_groups : nullptr,
                       data = dataOfRun(m_workspace, m_run)](const RunContext& context) {
        const auto groups =
            known ? known : std::make_shared<const Subgroups>(subgroupsOf(*run, data(context), column, context));
        return std::pair(groups, subgroupTable(run->evaluation, run->evaluation.results[learner], decisions, *groups));
    };
    m_subgroupsJob.start(work, [this](std::pair<std::shared_ptr<const Subgroups>, Table> found) {
        m_groups = found.first;
        m_subgroups->setTable(std::move(found.second));
        m_subgroups->show();
        m_subgroupProblem->hide();
    });
}

void DetailTables::showSubgroupProblem(const QString& text)
{
    m_subgroups->hide();
    m_subgroupProblem->setText(text);
    m_subgroupProblem->setVisible(!text.isEmpty());
}

} // namespace thymus
