#include "widgets/pages/predict/predictions_tab.h"

#include "core/data/table_limits.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/number_box.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/empty_state.h"
#include "widgets/pages/predict/prediction_model.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QTableView>

#include <utility>

namespace thymus {

PredictionsTab::PredictionsTab(Workspace& workspace) : m_workspace(workspace), m_prompt(columnOf({}, 16))
{
    addWidget(widgetOf(m_prompt));
    addWidget(makeRows());
    announceFailures(this, m_rows->reasonsJob());
    connect(&m_orderJob, &Job::stopped, this, [this] { m_shown = {}; });
}

QWidget* PredictionsTab::makeRows()
{
    m_heading = new ElidedLabel({}, "heading");
    m_remarks = makeParagraph({}, "muted");
    m_order = makeCombo(tr("Order"), [this](int) { storeList(); }, 23);
    fillCombo(m_order,
              {tr("All rows, in the file's order"), tr("All rows, by probability"), tr("Call list: the top rows"),
               tr("Call list: from a probability")},
              0);
    m_top = new NumberBox(tr("Rows in the call list"), 1, maxTableRows, 0, [this](double) { storeList(); });
    m_least = new NumberBox(tr("Lowest probability in the call list"), 0, 1, 4, [this](double) { storeList(); });
    m_withReasons = new QCheckBox(tr("Export with reasons"));
    m_withReasons->setAccessibleName(m_withReasons->text());
    m_rows = new PredictionModel(this);
    m_view = new QTableView;
    m_view->setAccessibleName(tr("Predictions"));
    m_view->setModel(m_rows);
    styleTableView(m_view);
    m_view->setShowGrid(true);
    m_view->horizontalHeader()->setResizeContentsPrecision(20);
    m_view->horizontalHeader()->setMaximumSectionSize(600);

    QHBoxLayout* header = rowOf({m_heading, m_order, m_top, m_least, m_withReasons,
                                 makeButton(
                                     tr("Export predictions"), [this] { exportRows(); }, "", "download")},
                                12);
    header->setStretch(0, 1);
    QVBoxLayout* layout = columnOf({widgetOf(header), m_view, m_remarks}, 6);
    layout->setStretch(1, 1);
    return widgetOf(layout);
}

void PredictionsTab::showPrompt(const QString& sentence, const QString& buttonText, std::function<void()> action)
{
    m_orderJob.stop();
    m_rows->setFile(nullptr);
    m_file.reset();
    m_shown = {};
    fillEmptyState(m_prompt, sentence, buttonText, std::move(action));
    setCurrentIndex(0);
}

void PredictionsTab::showFile(std::shared_ptr<const PredictedFile> file, std::filesystem::path path,
                              const QString& remarks)
{
    m_file = std::move(file);
    m_path = std::move(path);
    m_remarks->setText(remarks);
    m_heading->clear();
    m_withReasons->setVisible(m_file->hasReasons());
    setCurrentIndex(1);
    showList();
}

void PredictionsTab::storeList()
{
    PredictState state = PredictState::of(m_workspace);
    const bool wasList = state.callList().has_value();
    const auto rows = static_cast<PredictState::Rows>(m_order->currentIndex());
    state.top = static_cast<std::size_t>(m_top->value());
    state.leastProbability = m_least->value();
    // A list from a probability starts with the rows that are predicted as positive.
    if (std::exchange(state.rows, rows) != rows && rows == PredictState::Rows::FromProbability && m_file)
        state.leastProbability = m_file->model.decision.threshold.value_or(state.leastProbability);
    if (state.callList() && !wasList)
        m_withReasons->setChecked(true);
    state.storeIn(m_workspace, tr("Choose the rows to list"));
}

void PredictionsTab::showList()
{
    const PredictState state = PredictState::of(m_workspace);
    m_order->setCurrentIndex(static_cast<int>(state.rows));
    m_top->display(static_cast<double>(state.top));
    m_top->setVisible(state.rows == PredictState::Rows::Top);
    m_least->display(state.leastProbability);
    m_least->setVisible(state.rows == PredictState::Rows::FromProbability);
    const std::pair wanted(m_file, state.ranking());
    if (!m_file || m_shown == wanted)
        return;
    const auto sort = [file = m_file, ranking = wanted.second](const RunContext&) {
        return std::pair(ranking ? ranking->rowsAmong(*file) : std::vector<RowIndex>(), identifierColumn(file->input));
    };
    m_orderJob.start(sort, [this, state](auto found) {
        const QString all = countLabel(m_file->probabilities.rows());
        m_heading->setText(state.callList() ? tr("Call list: %1 of %2 rows").arg(countLabel(found.first.size()), all)
                                            : tr("Predictions for %1 rows").arg(all));
        showOrder(state.ranking().has_value(), std::move(found.first), found.second);
    });
    m_shown = wanted;
}

void PredictionsTab::showOrder(bool ranked, std::vector<RowIndex> order, std::optional<std::size_t> identifier)
{
    // Emptied first, so that the header forgets which column was moved.
    m_rows->setFile(nullptr);
    m_rows->setFile(m_file, ranked ? std::optional(std::move(order)) : std::nullopt);
    if (QHeaderView* header = m_view->horizontalHeader(); identifier)
        header->moveSection(header->visualIndex(m_rows->columnOfInput(*identifier)), 1);
    constexpr int fittedColumns = 40;
    constexpr int widest = 300;
    for (int column = 0; column < std::min(m_rows->columnCount(), fittedColumns); ++column) {
        if (!m_rows->isReason(column))
            m_view->resizeColumnToContents(column);
        m_view->setColumnWidth(column, m_rows->isReason(column) ? widest + 70
                                                                : std::min(m_view->columnWidth(column) + 10, widest));
    }
    m_view->setColumnWidth(0,
                           fontMetrics().horizontalAdvance(QString::number(m_file->probabilities.rows()) + "0000") + 8);
}

void PredictionsTab::exportRows()
{
    m_top->interpretText();
    m_least->interpretText();
    // Taken first, since events go on arriving while the dialog is open.
    const std::shared_ptr<const PredictedFile> file = m_file;
    const std::filesystem::path source = m_path;
    const PredictState state = PredictState::of(m_workspace);
    const std::size_t reasons = m_withReasons->isChecked() && file->hasReasons() ? PredictionModel::reasonCount : 0;
    const QString name = (state.callList() ? tr("%1 call list") : tr("%1 predictions")).arg(pathText(source.stem()));
    const auto path =
        askSavePath(this, tr("Export predictions"), name, {tr("CSV (*.csv)"), tr("Excel workbook (*.xlsx)")});
    saveInBackground(this, path, [=, ranking = state.ranking()](const RunContext& context) {
        checkOutputPath(path, source);
        if (ranking)
            writeCallListFile(path, *file, ranking->rowsAmong(*file), reasons, context);
        else
            writePredictionFile(path, *file, reasons, context);
    });
}

} // namespace thymus
