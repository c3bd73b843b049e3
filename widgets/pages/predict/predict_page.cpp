#include "widgets/pages/predict/predict_page.h"

#include "core/eval/stored_rows.h"
#include "core/io/images/image_table.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/model_export.h"
#include "widgets/forms/read_chips.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/predict/case_tab.h"
#include "widgets/pages/predict/drift_tab.h"
#include "widgets/pages/predict/mapping_dialog.h"
#include "widgets/pages/predict/prediction_outcome.h"
#include "widgets/pages/predict/predictions_tab.h"
#include "widgets/pages/predict/profit_tab.h"
#include "widgets/report/manager_summary.h"

#include <QDropEvent>
#include <QMimeData>
#include <QTabBar>
#include <QTabWidget>

#include <algorithm>
#include <utility>

namespace thymus {

PredictPage::PredictPage(Workspace& workspace) : Page(workspace, tr("Predict"), tr("Apply a model to new rows."))
{
    body()->addWidget(makeInputs());
    body()->addWidget(makeTabs(), 1);
    makeActions();
    setAcceptDrops(true);
    showContent();

    watch(m_modelJob, tr("Reading the model"));
    watch(m_predictJob, tr("Predicting"));
    watch(m_predictions->orderJob(), tr("Sorting"));
    const auto offerRetry = [this] {
        if (m_source.path.empty())
            return;
        m_file.reset();
        m_predictions->showPrompt(tr("There are no predictions for this file."), tr("Try again"),
                                  [this] { openRows(m_source.path); });
        m_tabs->setCurrentIndex(RowsPlace);
        showTab();
    };
    connect(&m_predictJob, &Job::failed, this, offerRetry);
    connect(&m_predictJob, &Job::stopped, this, offerRetry);
    connect(&workspace, &Workspace::projectEnding, this, &PredictPage::forgetProject);
    refreshOn(&Workspace::runsChanged, &Workspace::settingsChanged, &Workspace::tableChanged);
}

QWidget* PredictPage::makeInputs()
{
    m_model = makeCombo(tr("Model"), [this](int) { invalidate(); }, 20);
    m_model->setPlaceholderText(tr("No model yet"));
    m_positive = makeCombo(
        tr("Positive class of the saved model"),
        [this](int label) {
            m_savedModel->decision = withPositive(m_savedModel->decision, label);
            invalidate();
        },
        11);
    m_fileName = new ElidedLabel(tr("No file yet"));
    m_chips = new ReadChips([this](const QString& /*description*/, const ReadChips::Change& change) {
        changeReading(m_source.options, change);
        openRows(m_source.path);
    });
    QHBoxLayout* row =
        rowOf({makeLabel(tr("Model"), "muted"), m_model, m_positive,
               makeButton(tr("Open a model"), [this] { askForModel(); }), makeLabel(tr("New rows"), "muted"),
               m_fileName, makeButton(tr("Open new rows"), [this] { askForRows(); })});
    row->setStretch(1, 3);
    row->setStretch(5, 2);
    row->insertSpacing(4, 24);
    return widgetOf(row);
}

QWidget* PredictPage::makeTabs()
{
    m_predictions = new PredictionsTab(workspace());
    m_case = new CaseTab;
    m_matches = new TablePanel;
    m_matches->controls()->addWidget(makeButton(tr("Match by hand"), [this] { askForMapping(); }));
    m_drift = new DriftTab;
    m_profit = new ProfitTab;
    connect(m_profit, &ProfitTab::costsEdited, this, &PredictPage::setCosts);
    m_tabs = new QTabWidget;
    m_tabs->setAccessibleName(tr("Uses of the model"));
    const auto add = [this](QWidget* tab, const QString& title) {
        QVBoxLayout* layout = columnOf({tab});
        layout->setContentsMargins(0, 8, 0, 0);
        m_tabs->addTab(widgetOf(layout), title);
    };
    add(m_predictions, tr("Rows"));
    add(m_case, tr("One case"));
    add(m_matches, tr("Columns"));
    add(m_drift, tr("Drift"));
    add(m_profit, tr("Profit"));
    connect(m_tabs, &QTabWidget::currentChanged, this, &PredictPage::invalidate);
    auto* card = new Card(m_tabs);
    card->body()->addWidget(widgetOf(columnOf({m_chips})));
    card->body()->setContentsMargins(16, 4, 16, 12);
    return card;
}

void PredictPage::makeActions()
{
    m_modelActions = {makeButton(tr("Save model"), [this] { saveModel(); }),
                      makeButton(tr("Export model"), [this] { exportModelAs(this, *chosenModel()); }),
                      makeButton(tr("Export summary"), [this] { exportSummary(); })};
    m_modelActions[1]->setToolTip(tr("As an SQL query, a Python module or a workbook"));
    m_modelActions.back()->setToolTip(tr("One page for a manager: how good the model is, what its answers depend on, "
                                         "and what acting on it is worth"));
    for (QWidget* action : m_modelActions)
        headerActions()->addWidget(action);
}

void PredictPage::forgetProject()
{
    m_savedModel.reset();
    m_source = {};
    m_file.reset();
    m_run.reset();
    m_learners.clear();
    m_hadModel = false;
    m_fileName->setText(tr("No file yet"));
    m_model->clear();
    m_case->clear();
    banner().hide();
    invalidate();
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
    if (m_tabs->currentIndex() == CasePlace)
        m_case->paste();
    else
        openRows(path);
    return true;
}

void PredictPage::openRows(const std::filesystem::path& path)
{
    if (path.empty())
        return;
    if (path != m_source.path) {
        m_source = {path, {}};
        m_allowMissing = false;
        m_tabs->setCurrentIndex(RowsPlace);
    }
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

void PredictPage::askForMapping()
{
    const std::optional<TrainedModel> model = chosenModel();
    if (!model)
        return;
    auto* dialog =
        new MappingDialog(this, *model, m_fileColumns, m_file ? &m_file->input : nullptr,
                          {.allowMissingColumns = m_allowMissing, .mapping = PredictState::of(workspace()).mapping});
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        m_allowMissing = dialog->allowsMissingColumns();
        if (PredictState state = PredictState::of(workspace());
            std::exchange(state.mapping, dialog->mapping()) != dialog->mapping())
            state.storeIn(workspace(), tr("Match columns and labels"));
        openRows(m_source.path);
    });
    dialog->open();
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

bool PredictPage::isRunModelChosen() const
{
    return static_cast<std::size_t>(m_model->currentIndex()) < m_learners.size();
}

std::optional<TrainedModel> PredictPage::chosenModel() const
{
    return isRunModelChosen() ? workspace().modelOf(*m_run, m_learners[m_model->currentIndex()]) : m_savedModel;
}

ModelUse PredictPage::presentUse() const
{
    ModelUse use = isRunModelChosen() ? ModelUse::of(m_run, m_learners[m_model->currentIndex()],
                                                     workspace().settings().decisionOf(*m_run))
                                      : ModelUse{*m_savedModel};
    use.file = m_file;
    use.filePath = m_source.path;
    use.list = m_file ? PredictState::of(workspace()).callList() : std::nullopt;
    return use;
}

void PredictPage::refresh()
{
    if (m_run != workspace().currentRun())
        listModels();
    const std::optional<TrainedModel> model = chosenModel();
    for (QWidget* action : m_modelActions)
        action->setEnabled(model.has_value());
    m_model->setEnabled(model.has_value());
    m_positive->setVisible(model && !isRunModelChosen());
    if (model && !isRunModelChosen()) {
        QStringList labels;
        for (const std::string& label : model->schema->classes())
            labels << tr("Positive: %1").arg(qt(label));
        fillCombo(m_positive, labels, model->decision.positive);
    }
    if (model && !m_source.path.empty())
        startPredicting(*model);
    else
        showNextStep(model);
    showTab();
}

void PredictPage::showNextStep(const std::optional<TrainedModel>& model)
{
    m_predictJob.stop();
    m_applied = {};
    m_file.reset();
    if (model && predictsFromImages(*model->schema))
        m_predictions->showPrompt(tr("Open a folder of images, or drop a folder or one image here."),
                                  tr("Choose a folder"), [this] { askForRows(); });
    else if (model)
        m_predictions->showPrompt(tr("Open a file with the same columns, in any order, or drop one here."),
                                  tr("Choose a file"), [this] { askForRows(); });
    else if (workspace().table())
        m_predictions->showPrompt(tr("Train the models, or open one that you saved."), tr("Train and compare"),
                                  [this] { workspace().train(); });
    else
        m_predictions->showPrompt(tr("Open a saved model, or train one on a table."), tr("Choose a model"),
                                  [this] { askForModel(); });
}

void PredictPage::startPredicting(const TrainedModel& model)
{
    const MatchOptions options{.allowMissingColumns = m_allowMissing, .mapping = PredictState::of(workspace()).mapping};
    const auto [oldModel, oldDecision, oldMapping] =
        std::exchange(m_applied, {model.model, model.decision, options.mapping});
    const bool sameRows = oldModel == model.model && oldMapping == options.mapping;
    if (sameRows && oldDecision == model.decision)
        return;
    if (!sameRows || !m_file) {
        m_file.reset();
        banner().hide();
        m_matches->setTable({});
        m_drift->showDrift({{}, tr("Predicting…").toStdString()}, model.schema);
        m_predictions->showPrompt(tr("Predicting…"), tr("Stop"), [this] { m_predictJob.stop(); });
    }
    m_predictJob.start([use = presentUse(), source = m_source, options](
                           const RunContext& context) { return PredictionOutcome::of(use, source, options, context); },
                       [this](PredictionOutcome outcome) { showOutcome(std::move(outcome)); });
}

void PredictPage::showOutcome(PredictionOutcome outcome)
{
    const bool isNew = !m_file;
    m_file = outcome.file;
    m_fileColumns = std::move(outcome.fileColumns);
    invalidate();
    if (!m_file) {
        m_predictions->showPrompt(outcome.remarks, tr("Match by hand"), [this] { askForMapping(); });
        m_tabs->setCurrentIndex(RowsPlace);
        return;
    }
    m_predictions->showFile(m_file, m_source.path, outcome.remarks);
    if (!isNew)
        return;
    const MatchedRows& input = m_file->input;
    m_chips->showSource(m_source, &input.table.format);
    m_matches->setTable(input.matchTable());
    const QString drifted = qt(outcome.drift.warning(*m_file->model.schema));
    m_drift->showDrift(std::move(outcome.drift), m_file->model.schema);

    QStringList sentences =
        QStringList{input.hasTrouble() ? qt(input.summary()) : QString(), drifted} + outcome.warnings;
    sentences.removeAll(QString());
    banner().showMessage(Banner::Tone::Warning, sentences.join(' '));
    if (input.hasTrouble())
        banner().addButton(tr("Show columns"), [this] { m_tabs->setCurrentIndex(ColumnsPlace); }, "quiet");
    if (!drifted.isEmpty())
        banner().addButton(tr("Show drift"), [this] { m_tabs->setCurrentIndex(DriftPlace); }, "quiet");
    banner().addCloseButton();
}

void PredictPage::showTab()
{
    const std::optional<TrainedModel> model = chosenModel();
    const bool hasRows = model && (m_file || m_predictJob.isRunning());
    m_tabs->tabBar()->setVisible(model.has_value());
    m_tabs->setTabVisible(CasePlace, model && !predictsFromImages(*model->schema));
    // The first use of a text model is to type a text.
    if (!std::exchange(m_hadModel, model.has_value()) && model && m_source.path.empty() &&
        std::ranges::any_of(model->schema->predictors, &Attribute::isText))
        m_tabs->setCurrentIndex(CasePlace);
    m_tabs->setTabVisible(ColumnsPlace, hasRows);
    m_tabs->setTabVisible(DriftPlace, hasRows);
    m_tabs->setTabVisible(ProfitPlace, model.has_value());
    if (!m_tabs->isTabVisible(m_tabs->currentIndex()))
        m_tabs->setCurrentIndex(RowsPlace);
    const int tab = m_tabs->currentIndex();
    // Another way of reading may open a file that was refused.
    m_chips->parentWidget()->setVisible(!m_source.path.empty() && (hasRows ? tab == ColumnsPlace : tab == RowsPlace));
    m_modelActions.back()->setEnabled(model && !m_predictJob.isRunning());
    m_matches->setEnabled(m_file != nullptr);
    if (tab == RowsPlace)
        m_predictions->showList();
    else if (tab == CasePlace)
        m_case->setModel(*model, PredictState::of(workspace()).mapping);
    else if (tab == ProfitPlace && !m_predictJob.isRunning())
        m_profit->showUse(presentUse());
}

void PredictPage::setCosts(double falsePositive, double falseNegative)
{
    if (isRunModelChosen()) {
        workspace().editDecision(tr("Change the costs"), m_run.get(), [&](DecisionSettings& decision) {
            decision.setCosts(falsePositive, falseNegative, m_run->experiment.learners);
        });
    } else if (m_savedModel) {
        m_savedModel->decision = withCosts(m_savedModel->decision, falsePositive, falseNegative);
        invalidate();
    }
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

void PredictPage::exportSummary()
{
    if (!chosenModel())
        return;
    // Taken first, since events go on arriving while the dialog is open.
    const ModelUse use = presentUse();
    const Settings settings = workspace().settings();
    const auto path =
        askSavePath(this, tr("Export summary"), tr("%1 summary").arg(fileNameFrom(qt(use.model.schema->target->name))),
                    {tr("PDF (*.pdf)"), tr("Word document (*.docx)"), tr("Web page (*.html)")});
    saveInBackground(this, path, [path, use, settings](const RunContext& context) {
        checkOutputPath(path, use.filePath);
        writeManagerSummary(path, use, context, &settings);
    });
}

} // namespace thymus
