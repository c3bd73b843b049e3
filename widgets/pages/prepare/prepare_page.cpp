#include "widgets/pages/prepare/prepare_page.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/explain/distribution.h"
#include "core/filters/principal_components.h"
#include "core/filters/scaling.h"
#include "core/filters/selection.h"
#include "core/io/table_reader.h"
#include "core/report/preparation_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/table_profile.h"
#include "widgets/pages/prepare/step_list.h"
#include "widgets/pages/prepare/step_report_view.h"
#include "widgets/pages/prepare/words_preview.h"
#include "widgets/plots/chart.h"

#include <QTabWidget>

#include <set>
#include <utility>

namespace thymus {
namespace {

Figure preparedColumnFigure(const QString& title, const DataView& rows, bool hasClass, std::size_t predictor,
                            const RunContext& context)
{
    const Dataset pair = predictorWithClass(rows, predictor);
    const ProfilePtr profile =
        profileTable(hasClass ? pair : pair.withRoles({Role::Predictor, Role::Ignored}), nullptr, context);
    Figure figure = distributionFigure(*profile, 0);
    figure.title = title;
    figure.hint = PreparePage::tr("Missing cells: %1.").arg(countLabel(profile->summary.columns.front().missing));
    return figure;
}

/// Has more to show than a column of noughts and ones.
bool looksMeasured(const Column& column)
{
    std::set<double> values;
    for (const double value : column.numbers().first(std::min<std::size_t>(column.numbers().size(), 100)))
        values.insert(std::isnan(value) ? 0 : value);
    return values.size() > 2;
}

std::pair<Figure, Figure> beforeAndAfter(const PreparedTable& table, std::size_t predictor,
                                         const Preparation& preparation, const RunContext& context)
{
    if (table.before.schema().predictors[predictor]->isText())
        return wordsBeforeAndAfter(table, predictor, preparation, context);
    Figure before = preparedColumnFigure(PreparePage::tr("Before"), table.before, table.hasClass, predictor, context);
    std::size_t output = 0;
    while (output < table.after.predictorCount() && table.fitted.sourcesOf(output) != std::vector{predictor})
        ++output;
    if (output == table.after.predictorCount())
        return {before,
                {.title = PreparePage::tr("After"),
                 .hint = PreparePage::tr("The steps remove or replace this column."),
                 .x = {.hidden = true},
                 .y = {.hidden = true}}};
    Figure after = preparedColumnFigure(PreparePage::tr("After"), table.after, table.hasClass, output, context);
    // After these steps, cut points are in other units than the first chart's.
    const bool rescaled = table.log.effects.contains(ScaleOptions::id) || table.log.effects.contains(PcaOptions::id);
    if (const auto cuts = table.fitted.cuts(output); cuts && !rescaled) {
        for (const double cut : *cuts)
            before.guides.push_back({Qt::Vertical, cut, {&Theme::text}});
        before.hint += ' ' + (cuts->empty() ? PreparePage::tr("No cut point separates the classes well enough.")
                                            : PreparePage::tr("Dashed lines are the cut points."));
    }
    return {std::move(before), std::move(after)};
}

} // namespace

PreparePage::PreparePage(Workspace& workspace)
    : Page(workspace, tr("Prepare"),
           tr("Optional steps. Each fold learns them again from its training rows, never from its test rows."))
{
    const auto clear = [this] {
        this->workspace().edit(tr("Remove all steps"), [](Settings& settings) { settings.preparation.clear(); });
    };
    m_clear = makeButton(tr("Remove all"), clear, "quiet", "arrow-counterclockwise");
    m_export = makeButton(tr("Export table"), [this] { exportTable(); }, "", "download");
    headerActions()->addWidget(m_clear);
    headerActions()->addWidget(m_export);

    m_steps = new StepList;
    connect(m_steps, &StepList::edited, this, [this](const QString& description, const Preparation& preparation) {
        this->workspace().edit(description, [&](Settings& settings) { settings.preparation = preparation; });
    });
    QHBoxLayout* columns = rowOf({m_steps, makePreview()}, 12);
    columns->setStretch(1, 1);
    body()->addLayout(columns);
    watch(m_previewJob, tr("Preparing"));
    watch(m_columnJob, tr("Preparing"));
    connect(&m_previewJob, &Job::failed, this, [this] {
        m_preview->setEnabled(false);
        m_steps->showEffects({});
        showReports();
    });
    refreshOn(&Workspace::tableChanged, &Workspace::settingsChanged, &Workspace::runsChanged);
}

QWidget* PreparePage::makePreview()
{
    m_column = makeCombo(
        tr("Column"),
        [this](int) {
            showSteps();
            showColumn();
        },
        24);
    m_before = new Chart;
    m_after = new Chart;
    m_effect = new TablePanel;
    m_models = new TablePanel;
    QHBoxLayout* charts = rowOf({new Card(m_before), new Card(m_after)}, 12);
    charts->setStretch(0, 1);
    charts->setStretch(1, 1);
    QHBoxLayout* tables = rowOf({new Card(m_effect), new Card(m_models)}, 12);
    tables->setStretch(0, 2);
    tables->setStretch(1, 3);
    QVBoxLayout* preview = columnOf({}, 12);
    preview->addLayout(charts, 3);
    preview->addLayout(tables, 2);
    m_preview = widgetOf(preview);

    QVBoxLayout* layout = columnOf({m_preview});
    layout->insertLayout(0, rowOf({makeLabel(tr("Column")), m_column, nullptr,
                                   makeLabel(tr("This preview and the export learn from all rows."), "hint")}));
    layout->setContentsMargins(0, 4, 0, 0);
    m_tabs = new QTabWidget;
    m_tabs->setAccessibleName(tr("Effects of the steps"));
    m_tabs->setTabBarAutoHide(true);
    m_tabs->addTab(widgetOf(layout), tr("Before and after"));
    m_words = new WordsPreview([this] { exportTable(); });
    m_words->setParent(this);
    m_words->hide();
    return m_tabs;
}

void PreparePage::refresh()
{
    if (m_table != workspace().table()) {
        m_table = workspace().table();
        m_previewed.reset();
        m_prepared.reset();
        m_previewJob.stop();
        m_columnJob.stop();
        listColumns();
    }
    if (!requireTable())
        return;
    if (m_column->count() == 0) {
        showEmpty(tr("No column is a predictor, so there is nothing to prepare."), tr("Choose columns"),
                  [this] { workspace().pageRequested("data"); });
        return;
    }
    showSteps();
    startPreview();
    if (m_prepared)
        showReports();
}

void PreparePage::listColumns()
{
    QStringList names;
    int firstNumeric = -1;
    for (const std::size_t index : m_table ? m_table->dataset.predictorIndices() : std::vector<std::size_t>()) {
        if (firstNumeric < 0 && looksMeasured(m_table->dataset.column(index)))
            firstNumeric = static_cast<int>(names.size());
        names << qt(m_table->dataset.column(index).name());
    }
    const auto same = static_cast<int>(names.indexOf(m_column->currentText()));
    fillCombo(m_column, names, same >= 0 ? same : std::max(0, firstNumeric));
}

void PreparePage::showSteps()
{
    const Preparation& preparation = workspace().settings().preparation;
    const std::size_t column = m_table->dataset.predictorIndices().at(m_column->currentIndex());
    m_steps->showSteps(preparation, m_table->dataset, column);
    m_clear->setEnabled(!preparation.empty());
}

void PreparePage::startPreview()
{
    struct Preview {
        std::shared_ptr<const PreparedTable> table;
        Table effect;
        Table models;
        std::vector<std::string> warnings;
    };
    const std::pair wanted(workspace().settings().preparation, workspace().settings().experiment().learners);
    if (std::exchange(m_previewed, wanted) == wanted && (m_prepared || m_previewJob.isRunning()))
        return;
    m_prepared.reset();
    m_export->setEnabled(false);
    const auto work = [source = m_table, wanted](const RunContext& context) {
        const auto table = std::make_shared<const PreparedTable>(prepareTable(source->dataset, wanted.first, context));
        return Preview{table, preparationEffectTable(*table), ownSettingsTable(*table, wanted.second),
                       context.warnings()};
    };
    const auto show = [this](Preview preview) {
        m_prepared = std::move(preview.table);
        m_effect->setTable(std::move(preview.effect));
        m_models->setTable(std::move(preview.models));
        banner().showMessage(Banner::Tone::Warning, qt(joined(preview.warnings, " ")));
        m_preview->setEnabled(true);
        m_export->setEnabled(true);
        m_steps->showEffects(m_prepared->log.effects);
        showReports();
        showColumn();
    };
    m_previewJob.start(work, show, workspace().settings().plan.seed);
}

void PreparePage::showColumn()
{
    if (!m_prepared)
        return;
    m_columnJob.start(
        [table = m_prepared, predictor = m_column->currentIndex(), steps = workspace().settings().preparation](
            const RunContext& context) { return beforeAndAfter(*table, predictor, steps, context); },
        [this](const std::pair<Figure, Figure>& figures) {
            m_before->setFigure(figures.first);
            m_after->setFigure(figures.second);
        });
}

void PreparePage::showWords()
{
    if (!m_prepared || !WordsPreview::suits(*m_prepared)) {
        m_tabs->removeTab(m_tabs->indexOf(m_words));
        return;
    }
    m_words->showTable(m_prepared, m_previewed->first);
    if (m_tabs->indexOf(m_words) < 0)
        m_tabs->setCurrentIndex(m_tabs->addTab(m_words, tr("Words")));
}

void PreparePage::showReports()
{
    showWords();
    std::vector<StepReport> reports = m_prepared ? m_prepared->log.reports : std::vector<StepReport>();
    std::erase_if(m_reports, [&](const auto& shown) {
        const bool gone = std::ranges::count(reports, shown.first, &StepReport::step) == 0;
        if (gone) {
            m_tabs->removeTab(m_tabs->indexOf(shown.second));
            shown.second->deleteLater();
        }
        return gone;
    });
    const RunPtr& run = workspace().currentRun();
    const bool current = run && !workspace().isStale(*run);
    for (StepReport& report : reports) {
        StepReportView*& view = m_reports[report.step];
        if (view == nullptr) {
            view = new StepReportView;
            m_tabs->setCurrentIndex(m_tabs->addTab(view, qt(report.table.title)));
        }
        if (report.step == SelectOptions::id)
            addFoldsKept(report.table, current ? &run->evaluation.foldRankings : nullptr);
        view->showReport(report);
    }
}

void PreparePage::exportTable()
{
    // Taken first, since events go on arriving while the dialog is open.
    const std::shared_ptr<const PreparedTable> table = m_prepared;
    if (!table)
        return;
    const std::filesystem::path source = workspace().settings().source.path;
    const std::filesystem::path path =
        askSavePath(this, tr("Export the prepared table"), tr("%1 prepared").arg(pathText(source.stem())),
                    {tr("CSV (*.csv)"), tr("ARFF, for WEKA (*.arff)"), tr("Excel workbook (*.xlsx)")});
    saveInBackground(this, path, [table, path, source](const RunContext& context) {
        checkOutputPath(path, source);
        writePreparedTable(path, *table, context);
    });
}

} // namespace thymus
