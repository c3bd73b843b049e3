#include "widgets/pages/results/errors_panel.h"

#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "core/learners/catalogue.h"
#include "core/report/point_files.h"
#include "core/report/result_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/forms/text_view.h"
#include "widgets/theme/theme.h"

#include <QSlider>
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
      m_diagnostics(new TablePanel),
      m_slider(new QSlider(Qt::Horizontal)),
      m_thresholdText(makeLabel({})),
      m_outcome(makeParagraph({}, "muted"))
{
    announceFailures(this, m_countJob);
    announceFailures(this, m_rowsJob);
    m_matrix->setVisibleRows(12);
    m_rows->setVisibleRows(8);
    m_classes->setVisibleRows(12);
    m_diagnostics->setVisibleRows(8);
    m_matrix->view()->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_matrix->view()->viewport()->setCursor(Qt::PointingHandCursor);
    const auto choose = [this](const QModelIndex& cell) {
        m_cell = cell.column() > 0 ? std::optional(std::pair(cell.row(), cell.column() - 1)) : std::nullopt;
        listRows();
    };
    connect(m_matrix->view(), &QTableView::clicked, this, choose);
    connect(m_matrix->view(), &QTableView::activated, this, choose);
    m_rows->controls()->addWidget(makeIconButton("x-lg", tr("Close the list"), [choose] { choose({}); }));

    m_matrix->controls()->addWidget(
        makeIconButton("table", tr("Export the test predictions"), [this] { exportPredictions(); }));

    auto* matrixCard = new Card(m_matrix);
    matrixCard->body()->addLayout(makeDecisionControls());
    auto* rowsCard = new Card(m_rows);
    rowsCard->body()->addWidget(m_text);
    connect(m_rows->view()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) { showTextsOf(row.row()); });
    setLayout(columnOf({matrixCard, rowsCard, new Card(m_classes), new Card(m_diagnostics)}, 12));
    m_rows->parentWidget()->hide();
}

QLayout* ErrorsPanel::makeDecisionControls()
{
    m_slider->setRange(0, 100);
    m_slider->setAccessibleName(tr("Threshold"));
    connect(m_slider, &QSlider::valueChanged, this, [this](int percent) { setThreshold(percent / 100.0, true); });
    m_thresholdText->setMinimumWidth(40);
    m_reset = makeIconButton("arrow-counterclockwise", tr("Answer the likeliest class"),
                             [this] { setThreshold(std::nullopt, false); });
    m_falsePositiveCost = new NumberBox(tr("Cost of a false alarm"), 0.01, 1e9, 2, [this](double) { setCosts(); });
    m_falseNegativeCost = new NumberBox(tr("Cost of a miss"), 0.01, 1e9, 2, [this](double) { setCosts(); });
    for (NumberBox* cost : {m_falsePositiveCost, m_falseNegativeCost})
        cost->setToolTip(tr("Changing a cost moves the threshold to where the expected cost is least"));

    QHBoxLayout* threshold = rowOf({makeLabel(tr("Threshold")), m_slider, m_thresholdText, m_reset});
    threshold->setStretch(1, 1);
    QVBoxLayout* layout = columnOf({m_outcome}, 6);
    layout->insertLayout(0, threshold);
    layout->insertLayout(1, rowOf({makeLabel(tr("A false alarm costs")), m_falsePositiveCost,
                                   makeLabel(tr("and a miss costs")), m_falseNegativeCost, nullptr}));
    return layout;
}

void ErrorsPanel::setThreshold(std::optional<double> threshold, bool continuous)
{
    const std::string learner = m_run->experiment.learners[m_learner].text();
    m_workspace.editDecision(
        tr("Change the threshold"), m_run.get(),
        [&](DecisionSettings& decision) {
            if (threshold)
                decision.thresholds[learner] = *threshold;
            else
                decision.thresholds.erase(learner);
        },
        continuous);
}

void ErrorsPanel::setCosts()
{
    m_workspace.editDecision(tr("Change the costs"), m_run.get(), [this](DecisionSettings& decision) {
        decision.falsePositiveCost = m_falsePositiveCost->value();
        decision.falseNegativeCost = m_falseNegativeCost->value();
        // From the costs alone: a threshold tuned on the test rows would flatter the matrix beside it.
        const Decision costs{0, {}, decision.falsePositiveCost, decision.falseNegativeCost};
        decision.thresholds.clear();
        if (decision.falsePositiveCost != decision.falseNegativeCost) {
            for (const Spec& learner : m_run->experiment.learners)
                decision.thresholds[learner.text()] = costs.costThreshold();
        }
    });
}

void ErrorsPanel::showModel(const RunPtr& run, std::size_t learner)
{
    if (std::exchange(m_run, run) != run)
        m_cell.reset();
    m_learner = learner;
    const Decision decision = m_workspace.decisionFor(*run, learner);
    {
        const QSignalBlocker quiet(m_slider);
        m_slider->setValue(qRound(100 * decision.threshold.value_or(0.5)));
    }
    m_thresholdText->setText(decision.threshold ? qt(formatFixed(*decision.threshold, 2)) : tr("none"));
    m_reset->setEnabled(decision.threshold.has_value());
    m_falsePositiveCost->display(decision.falsePositiveCost);
    m_falseNegativeCost->display(decision.falseNegativeCost);

    listRows();
    if (!decision.threshold) {
        m_countJob.stop();
        showConfusion(run->evaluation.results[learner].metrics.confusion, decision);
        return;
    }
    m_countJob.start(
        [=](const RunContext&) {
            return Confusion(run->evaluation.predictions(run->evaluation.results[learner]), decision);
        },
        [this, decision](const Confusion& confusion) { showConfusion(confusion, decision); });
}

void ErrorsPanel::showConfusion(const Confusion& confusion, const Decision& decision)
{
    const Schema& schema = *m_run->evaluation.schema;
    const LearnerResult& result = m_run->evaluation.results[m_learner];
    Table matrix = confusionTable(schema, confusion, displayName(result.spec));
    matrix.note = tr("Columns are predictions. Click a cell to list its rows.").toStdString();
    m_matrix->setTable(std::move(matrix), [confusion](int row, int column, int role) -> QVariant {
        if (role != Qt::BackgroundRole || column == 0 || confusion.counts()(row, column - 1) <= 0)
            return {};
        const double share = confusion.counts()(row, column - 1) / confusion.support(row);
        return theme().tint(row == column - 1 ? theme().good : theme().bad, 0.06 + 0.3 * share);
    });
    m_classes->setTable(classTable(schema, confusion, result.metrics, displayName(result.spec)));
    m_diagnostics->setTable(diagnosticTable(m_run->evaluation, result, confusion, decision.positive));
    m_outcome->setText(qt(decisionText(schema, confusion, decision)));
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

void ErrorsPanel::listRows()
{
    if (!m_cell) {
        m_rowsJob.stop();
        m_rows->parentWidget()->hide();
        return;
    }
    const bool rowsAreTheTable = m_workspace.hasDataOf(*m_run) && !m_run->evaluation.plan.usesTestFile();
    const auto list = [run = m_run, learner = m_learner, cell = *m_cell,
                       decision = m_workspace.decisionFor(*m_run, m_learner),
                       table = rowsAreTheTable ? m_workspace.table() : nullptr](const RunContext&) {
        return cellRowsTable(run->evaluation, learner, decision, cell.first, cell.second,
                             table ? &table->dataset : nullptr);
    };
    m_rowsJob.start(list, [this](Table table) {
        // Sentences are read from the left.
        if (!textPredictors(*m_run->evaluation.schema).empty())
            table.textColumns = table.header.size();
        m_rows->setTable(std::move(table));
        m_rows->parentWidget()->show();
        showTextsOf(0);
        if (m_text->isVisible())
            m_rows->view()->selectRow(0);
    });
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
