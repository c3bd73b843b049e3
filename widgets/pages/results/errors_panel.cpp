#include "widgets/pages/results/errors_panel.h"

#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/project/test_answers.h"
#include "core/report/point_files.h"
#include "core/report/result_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/forms/text_view.h"
#include "widgets/pages/results/threshold_controls.h"
#include "widgets/theme/theme.h"

#include <QCoreApplication>
#include <QTableView>

#include <algorithm>
#include <utility>

namespace thymus {

ErrorsPanel::ErrorsPanel(Workspace& workspace)
    : m_workspace(workspace),
      m_matrix(new TablePanel),
      m_rows(new TablePanel),
      m_text(new TextView(tr("The text of the selected row"))),
      m_classes(new TablePanel),
      m_threshold(new ThresholdControls(workspace)),
      m_outcome(makeParagraph({}, "muted"))
{
    announceFailures(this, m_countJob);
    announceFailures(this, m_rowsJob);
    m_matrix->setVisibleRows(12);
    m_rows->setVisibleRows(8);
    m_classes->setVisibleRows(12);
    m_matrix->view()->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_matrix->view()->viewport()->setCursor(Qt::PointingHandCursor);
    const auto choose = [this](const QModelIndex& cell) {
        m_cell = cell.column() > 0 ? std::optional(std::pair(cell.row(), cell.column() - 1)) : std::nullopt;
        listRows(true);
    };
    connect(m_matrix->view(), &QTableView::clicked, this, choose);
    connect(m_matrix->view(), &QTableView::activated, this, choose);
    m_rows->controls()->addWidget(makeIconButton("x-lg", tr("Close the list"), [choose] { choose({}); }));

    m_matrix->controls()->addWidget(
        makeIconButton("table", tr("Export the test predictions"), [this] { exportPredictions(); }));

    auto* matrixCard = new Card(m_matrix);
    matrixCard->body()->addLayout(columnOf({m_threshold, m_outcome}, 6));
    auto* rowsCard = new Card(m_rows);
    rowsCard->body()->addWidget(m_text);
    connect(m_rows->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) { showTextsOf(row.row()); });
    setLayout(columnOf({matrixCard, rowsCard, new Card(m_classes)}, 12));
    m_rows->parentWidget()->hide();
}

void ErrorsPanel::showModel(const RunPtr& run, std::size_t learner)
{
    if (std::exchange(m_run, run) != run)
        m_cell.reset();
    m_learner = learner;
    m_threshold->showModel(run, learner);
    listRows(false);
    const DecisionSettings& decisions = m_workspace.settings().decisionOf(*run);
    if (!m_workspace.decisionFor(*run, learner).threshold) {
        m_countJob.stop();
        showConfusion(run->evaluation.results[learner].metrics.confusion);
        return;
    }
    m_countJob.start(
        [run, learner, decisions](const RunContext&) {
            return testConfusion(run->evaluation, run->evaluation.results[learner], decisions);
        },
        [this](const Confusion& confusion) { showConfusion(confusion); });
}

Job& ErrorsPanel::thresholdJob()
{
    return m_threshold->job();
}

void ErrorsPanel::showConfusion(const Confusion& confusion)
{
    const Schema& schema = *m_run->evaluation.schema;
    const LearnerResult& result = m_run->evaluation.results[m_learner];
    m_matrix->setTable(confusionTable(schema, confusion, displayName(result.spec)),
                       [confusion](int row, int column, int role) -> QVariant {
                           if (role != Qt::BackgroundRole || column == 0 || confusion.counts()(row, column - 1) <= 0)
                               return {};
                           const double share = confusion.counts()(row, column - 1) / confusion.support(row);
                           return theme().tint(row == column - 1 ? theme().good : theme().bad, 0.06 + 0.3 * share);
                       });
    m_classes->setTable(classTable(schema, confusion, result.metrics, displayName(result.spec)));
    m_outcome->setText(
        qt(decisionText(m_run->evaluation, result, m_workspace.settings().decisionOf(*m_run), confusion)) + ' ' +
        tr("Click a cell of the matrix to list its rows."));
}

void ErrorsPanel::exportPredictions()
{
    const auto path = askSavePath(this, tr("Export the test predictions"),
                                  pathText(m_run->source.path.stem()) + "-predictions", {tr("CSV (*.csv)")});
    saveInBackground(
        this, path,
        [path, run = m_run, decisions = m_workspace.settings().decisionOf(*m_run)](const RunContext& context) {
            writePredictionsCsv(path, run->evaluation, decisions, context);
        });
}

void ErrorsPanel::listRows(bool reveal)
{
    if (!m_cell) {
        m_rowsJob.stop();
        m_rows->parentWidget()->hide();
        return;
    }
    const bool rowsAreTheTable = m_workspace.hasDataOf(*m_run) && !m_run->evaluation.plan.usesTestFile();
    const auto list = [run = m_run, learner = m_learner, cell = *m_cell,
                       decisions = m_workspace.settings().decisionOf(*m_run),
                       table = rowsAreTheTable ? m_workspace.table() : nullptr](const RunContext&) {
        return cellRowsTable(run->evaluation, learner, decisions, cell.first, cell.second,
                             table ? &table->dataset : nullptr);
    };
    m_rowsJob.start(list, [this, reveal](Table table) {
        // Sentences are read from the left.
        if (!textPredictors(*m_run->evaluation.schema).empty())
            table.textColumns = table.header.size();
        m_rows->setTable(std::move(table));
        m_rows->parentWidget()->show();
        showTextsOf(0);
        if (m_text->isVisible())
            m_rows->view()->selectRow(0);
        if (reveal)
            revealRows();
    });
}

void ErrorsPanel::revealRows()
{
    // Each layout around the list makes room only when the one inside it has asked for that.
    for (QWidget* outer = m_rows; outer != nullptr; outer = outer->parentWidget())
        QCoreApplication::sendPostedEvents(outer, QEvent::LayoutRequest);
    scrollIntoView(m_rows->parentWidget());
}

void ErrorsPanel::showTextsOf(int row)
{
    const Table& table = m_rows->table();
    std::vector<ScoredText> texts;
    for (const std::size_t predictor : textPredictors(*m_run->evaluation.schema)) {
        const std::string& name = m_run->evaluation.schema->predictors[predictor]->name;
        const auto column = std::ranges::find(table.header, name);
        if (column != table.header.end() && row >= 0 && row < std::ssize(table.rows))
            texts.push_back({name, table.rows[row][column - table.header.begin()], {}});
    }
    m_text->setVisible(!texts.empty());
    m_text->showTexts(std::move(texts));
}

} // namespace thymus
