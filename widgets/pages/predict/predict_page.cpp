#include "widgets/pages/predict/predict_page.h"

#include "core/eval/stored_rows.h"
#include "core/io/images/image_table.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/read_chips.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/empty_state.h"
#include "widgets/pages/predict/prediction_model.h"
#include "widgets/pages/predict/typed_text_card.h"

#include <QCheckBox>
#include <QDropEvent>
#include <QHeaderView>
#include <QMimeData>
#include <QStackedWidget>
#include <QTableView>

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {

PredictPage::PredictPage(Workspace& workspace) : Page(workspace, tr("Predict"), tr("Apply a model to new rows."))
{
    m_prompt = columnOf({}, 16);
    m_outcome = new QStackedWidget;
    m_outcome->addWidget(widgetOf(m_prompt));
    m_outcome->addWidget(makeResults());
    body()->addWidget(makeInputs());
    m_typed = new TypedTextCard;
    body()->addWidget(m_typed);
    body()->addWidget(m_outcome, 1);
    setAcceptDrops(true);
    showContent();

    watch(m_modelJob, tr("Reading the model"));
    watch(m_predictJob, tr("Predicting"));
    watch(m_orderJob, tr("Sorting"));
    announceFailures(this, m_rows->reasonsJob());
    connect(&m_predictJob, &Job::ended, this, [this] {
        if (!m_file)
            showPrompt(tr("There are no predictions for this file."), tr("Try again"),
                       [this] { openRows(m_source.path); });
    });
    connect(&workspace, &Workspace::projectEnding, this, [this] {
        m_savedModel.reset();
        m_source = {};
        m_chips->hide();
        m_fileName->setText(tr("No file yet"));
        m_model->clear();
    });
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged);
}

QWidget* PredictPage::makeInputs()
{
    m_model = makeCombo(tr("Model"), [this](int) { invalidate(); }, 30);
    m_model->setPlaceholderText(tr("No model yet"));
    m_saveModel = makeButton(tr("Save model"), [this] { saveModel(); });
    m_fileName = new ElidedLabel(tr("No file yet"));
    m_chips = new ReadChips([this](const QString& /*description*/, const ReadChips::Change& change) {
        changeReading(m_source.options, change);
        openRows(m_source.path);
    });
    m_chips->hide();
    m_allowMissing = new QCheckBox(tr("Treat absent columns as missing"));
    m_allowMissing->setAccessibleName(m_allowMissing->text());
    connect(m_allowMissing, &QCheckBox::toggled, this, [this] { openRows(m_source.path); });

    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->addWidget(makeLabel(tr("Model"), "muted"), 0, 0);
    grid->addWidget(m_model, 0, 1);
    grid->addWidget(makeButton(tr("Open a model"), [this] { askForModel(); }), 0, 2);
    grid->addLayout(rowOf({m_saveModel, nullptr}), 0, 3);
    grid->addWidget(makeLabel(tr("New rows"), "muted"), 1, 0);
    grid->addWidget(m_fileName, 1, 1);
    grid->addWidget(makeButton(tr("Open new rows"), [this] { askForRows(); }), 1, 2);
    grid->addWidget(m_allowMissing, 1, 3);
    grid->addWidget(m_chips, 2, 0, 1, 4);
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(3, 1);
    return new Card(widgetOf(grid));
}

QWidget* PredictPage::makeResults()
{
    m_matching = new Banner;
    m_matches = new TablePanel;
    m_heading = new ElidedLabel({}, "heading");
    m_scores = makeParagraph({}, "muted");
    m_order = makeCombo(tr("Order"), [this](int) { showOrder(); }, 16);
    m_withReasons = new QCheckBox(tr("Export with reasons"));
    m_withReasons->setAccessibleName(m_withReasons->text());
    m_rows = new PredictionModel(this);
    m_view = new QTableView;
    m_view->setAccessibleName(tr("Predictions"));
    m_view->setModel(m_rows);
    styleTableView(m_view);
    m_view->setShowGrid(true);
    m_view->horizontalHeader()->setResizeContentsPrecision(20);
    m_view->horizontalHeader()->setMaximumSectionSize(300);

    QHBoxLayout* header = rowOf({m_heading, m_order, m_withReasons,
                                 makeButton(
                                     tr("Export predictions"), [this] { exportPredictions(); }, "", "download")},
                                12);
    header->setStretch(0, 1);
    auto* card = new Card;
    card->body()->addLayout(header);
    card->body()->addWidget(m_scores);
    card->body()->addWidget(m_view, 1);
    QVBoxLayout* layout = columnOf({m_matching, new Card(m_matches), card});
    layout->setStretch(2, 1);
    return widgetOf(layout);
}

bool PredictPage::openFile(const std::filesystem::path& path)
{
    m_modelJob.start([path](const RunContext&) { return readModelFile(path); },
                     [this, path](TrainedModel model) {
                         m_savedModel = std::move(model);
                         m_modelPath = path;
                         listModels();
                         m_model->setCurrentIndex(m_model->count() - 1);
                         banner().hide();
                         invalidate();
                     });
    return true;
}

bool PredictPage::takePastedTable(const std::filesystem::path& path)
{
    openRows(path);
    return true;
}

void PredictPage::openRows(const std::filesystem::path& path)
{
    if (path.empty())
        return;
    if (path != m_source.path)
        m_source = {path, {}};
    m_chips->showSource(m_source, nullptr);
    m_fileName->setText(pathText(path.filename()));
    m_applied = {};
    invalidate();
}

void PredictPage::askForModel()
{
    if (const auto path = askOpenPath(this, tr("Open a model"), {tr("Models (*.json)")}); !path.empty())
        openFile(path);
}

void PredictPage::askForRows()
{
    const std::optional<TrainedModel> model = chosenModel();
    openRows(model && predictsFromImages(*model->schema)
                 ? askFolder(this, tr("Open a folder of images to predict"))
                 : askOpenPath(this, tr("Open the rows to predict"), tableFilters()));
}

void PredictPage::dragEnterEvent(QDragEnterEvent* event)
{
    // Without a model, a dropped table is more likely meant for training, which the window sees to.
    const QList<QUrl> urls = event->mimeData()->urls();
    if (m_model->count() > 0 && !urls.isEmpty() && urls.front().isLocalFile() &&
        extensionOf(pathOf(urls.front().toLocalFile())) != projectExtension)
        event->acceptProposedAction();
}

void PredictPage::dropEvent(QDropEvent* event)
{
    const std::filesystem::path path = pathOf(event->mimeData()->urls().value(0).toLocalFile());
    if (extensionOf(path) == ".json")
        openFile(path);
    else
        openRows(path);
    event->acceptProposedAction();
}

void PredictPage::listModels()
{
    m_run = workspace().currentRun();
    m_learners = m_run && !m_run->models.empty() ? m_run->evaluation.ranking() : std::vector<std::size_t>();
    QStringList names;
    for (const std::size_t learner : m_learners)
        names << tr("%1, from %2")
                     .arg(qt(displayName(m_run->models[learner].spec)), pathText(m_run->source.path.filename()));
    if (m_savedModel)
        names << tr("%1, saved as %2").arg(qt(displayName(m_savedModel->spec)), pathText(m_modelPath.filename()));
    fillCombo(m_model, names, 0);
}

std::optional<TrainedModel> PredictPage::chosenModel() const
{
    const auto place = static_cast<std::size_t>(m_model->currentIndex());
    return place < m_learners.size() ? workspace().modelOf(*m_run, m_learners[place]) : m_savedModel;
}

void PredictPage::refresh()
{
    if (m_run != workspace().currentRun())
        listModels();
    const std::optional<TrainedModel> model = chosenModel();
    m_typed->setModel(model);
    m_saveModel->setEnabled(model.has_value());
    m_model->setEnabled(model.has_value());
    if (model && !m_source.path.empty()) {
        startPredicting(*model);
        return;
    }
    m_predictJob.stop();
    m_applied = {};
    if (model && predictsFromImages(*model->schema))
        showPrompt(tr("Open a folder of images, or drop a folder or one image here."), tr("Choose a folder"),
                   [this] { askForRows(); });
    else if (model)
        showPrompt(tr("Open a file with the same columns, in any order, or drop one here."), tr("Choose a file"),
                   [this] { askForRows(); });
    else if (workspace().table())
        showPrompt(tr("Train the models, or open one that you saved."), tr("Train and compare"),
                   [this] { workspace().train(); });
    else
        showPrompt(tr("Open a saved model, or train one on a table."), tr("Choose a model"), [this] { askForModel(); });
}

void PredictPage::showPrompt(const QString& sentence, const QString& buttonText, std::function<void()> action)
{
    fillEmptyState(m_prompt, sentence, buttonText, std::move(action));
    m_outcome->setCurrentIndex(0);
}

void PredictPage::startPredicting(const TrainedModel& model)
{
    if (const std::pair wanted(model.model, model.decision); std::exchange(m_applied, wanted) == wanted)
        return;
    banner().hide();
    showPrompt(tr("Predicting…"), tr("Stop"), [this] { m_predictJob.stop(); });
    m_orderJob.stop();
    m_rows->setFile(nullptr);
    m_file.reset();

    const auto work = [model, source = m_source,
                       options = MatchOptions{m_allowMissing->isChecked()}](const RunContext& context) {
        const auto file = std::make_shared<const PredictedFile>(
            predictRows(model, readRowsFor(model, source.path, source.options, options, context), context));
        QStringList sentences{qt(file->countsText()), qt(file->thresholdText()), qt(file->scoresText())};
        sentences.removeAll(QString());
        return std::tuple(file, sentences.join(' '), qt(context.warnings()));
    };
    m_predictJob.start(work, [this](const auto& answer) {
        const auto& [file, scores, warnings] = answer;
        showFile(file, scores);
        // Trouble with matching has its own table; anything else came from reading the file.
        if (!file->input.hasTrouble()) {
            banner().showMessage(Banner::Tone::Warning, warnings.join(' '));
            banner().addCloseButton();
        }
    });
}

void PredictPage::showFile(const std::shared_ptr<const PredictedFile>& file, const QString& scores)
{
    m_file = file;
    const bool trouble = file->input.hasTrouble();
    m_chips->showSource(m_source, &file->input.table.format);
    m_matches->setTable(file->input.matchTable());
    m_matches->setVisibleRows(trouble ? std::min(3, static_cast<int>(file->input.columnsInTrouble())) : 4);
    m_matches->parentWidget()->setVisible(trouble);
    m_matching->showMessage(trouble ? Banner::Tone::Warning : Banner::Tone::Good, qt(file->input.summary()));
    QPushButton* details = m_matching->addButton(tr("Details"), {}, "quiet");
    details->setCheckable(true);
    details->setChecked(trouble);
    connect(details, &QPushButton::toggled, m_matches->parentWidget(), &QWidget::setVisible);

    m_heading->setText(tr("Predictions for %1 rows").arg(countLabel(file->probabilities.rows())));
    const bool trainedOnIt =
        std::cmp_less(m_model->currentIndex(), m_learners.size()) && m_run->source.path == m_source.path;
    m_scores->setText(trainedOnIt ? scores + ' ' + tr("The model was trained on this file, so it scores too well here.")
                                  : scores);
    m_withReasons->setVisible(file->hasReasons());
    QStringList orders{tr("In the file's order")};
    for (const std::string& label : file->model.schema->classes())
        orders << tr("Likeliest %1 first").arg(qt(label));
    fillCombo(m_order, orders, 0);
    m_outcome->setCurrentIndex(1);
    showOrder();
}

void PredictPage::showOrder()
{
    const std::optional<Code> ranked =
        m_order->currentIndex() > 0 ? std::optional(m_order->currentIndex() - 1) : std::nullopt;
    const auto sort = [file = m_file, ranked](const RunContext&) {
        std::vector<RowIndex> order(ranked ? file->probabilities.rows() : 0);
        std::iota(order.begin(), order.end(), RowIndex{0});
        std::ranges::stable_sort(order, std::greater(),
                                 [&](RowIndex row) { return file->probabilities(row, ranked.value_or(0)); });
        return order;
    };
    m_orderJob.start(sort, [this, ranked](std::vector<RowIndex> order) {
        constexpr int fittedColumns = 40;
        m_rows->setFile(m_file, ranked, std::move(order));
        // The picture belongs beside its prediction.
        if (const LoadedTable& input = m_file->input.table; input.format.name == imageFormatName) {
            QHeaderView* header = m_view->horizontalHeader();
            header->moveSection(
                header->visualIndex(m_rows->columnCount() - static_cast<int>(input.dataset.columnCount())), 1);
        }
        for (int column = 0; column < std::min(m_rows->columnCount(), fittedColumns); ++column) {
            if (m_rows->isReason(column))
                m_view->setColumnWidth(column, 270);
            else
                m_view->resizeColumnToContents(column);
        }
        m_view->setColumnWidth(0, fontMetrics().horizontalAdvance(QString::number(m_rows->rowCount()) + "0000") + 8);
    });
}

void PredictPage::saveModel()
{
    const std::optional<TrainedModel> model = chosenModel();
    if (!model)
        return;
    const auto path =
        askSavePath(this, tr("Save model"), tr("%1 model").arg(qt(model->spec.id)), {tr("Models (*.json)")});
    saveInBackground(this, path, [path, model = *model](const RunContext& context) {
        writeModelFile(path, model);
        warnOfStoredRows({&model, 1}, context);
    });
}

void PredictPage::exportPredictions()
{
    // Taken first, since events go on arriving while the dialog is open.
    const std::shared_ptr<const PredictedFile> file = m_file;
    const std::size_t reasons = m_withReasons->isChecked() && file->hasReasons() ? PredictionModel::reasonCount : 0;
    const auto path =
        askSavePath(this, tr("Export predictions"), tr("%1 predictions").arg(pathText(m_source.path.stem())),
                    {tr("CSV (*.csv)"), tr("Excel workbook (*.xlsx)")});
    saveInBackground(this, path, [file, path, reasons, source = m_source.path](const RunContext& context) {
        checkOutputPath(path, source);
        writePredictionFile(path, *file, reasons, context);
    });
}

} // namespace thymus
