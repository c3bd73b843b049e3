#include "widgets/pages/prepare/prepare_page.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/explain/distribution.h"
#include "core/io/table_reader.h"
#include "core/report/preparation_tables.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/prepare/step_card.h"
#include "widgets/plots/chart.h"

#include <QScrollArea>
#include <QTabBar>

namespace thymus {
namespace {

constexpr std::size_t preparedBars = 30;
/// More classes than colours are drawn as one.
constexpr std::size_t preparedClassColours = 7;

/// Columns over a number line, or bars beside their labels, which need the room.
Figure preparedHistogramFigure(const QString& title, const PredictorHistogram& histogram, const Schema& schema)
{
    const ClassHistogram& bars = histogram.bars;
    const bool numeric = histogram.attribute->isNumeric();
    Figure figure{.title = title, .hint = PreparePage::tr("Missing cells: %1.").arg(countLabel(histogram.missing))};
    (numeric ? figure.y : figure.x) = {.label = PreparePage::tr("Rows"), .minimum = 0, .format = Axis::Format::Integer};
    (numeric ? figure.x : figure.y) = {.label = qt(histogram.attribute->name),
                                       .format = histogram.attribute->type == ColumnType::Date ? Axis::Format::Date
                                                                                               : Axis::Format::Number,
                                       .categories = qt(histogram.barNames())};
    const bool coloured = schema.classCount() > 1 && schema.classCount() <= preparedClassColours;
    std::vector<double> top(bars.counts.rows());
    for (std::size_t label = 0; label < bars.counts.columns(); ++label) {
        const bool named = coloured && label < schema.classCount();
        Series series{.kind = numeric ? Series::Kind::Columns : Series::Kind::Bars,
                      .name = named ? qt(schema.classes()[label]) : QString(),
                      .base = top,
                      .ink = named ? Ink::series(label) : Ink{coloured ? &Theme::muted : &Theme::accent}};
        for (std::size_t bar = 0; bar < top.size(); ++bar) {
            top[bar] += bars.counts(bar, label);
            series.tips
                << PreparePage::tr("%1 rows %2").arg(bars.counts(bar, label), 0, 'f', 0).arg(series.name).trimmed();
            if (numeric) {
                series.size = 0.92 * (bars.edges[1] - bars.edges[0]);
                series.add(std::midpoint(bars.edges[bar], bars.edges[bar + 1]), top[bar]);
            } else {
                series.add(top[bar], static_cast<double>(bar));
            }
        }
        if (coloured || label + 1 == bars.counts.columns()) {
            series.base.resize(coloured ? top.size() : 0);
            series.tips.resize(coloured ? series.tips.size() : 0);
            figure.series.push_back(std::move(series));
        }
    }
    return figure;
}

std::pair<Figure, Figure> beforeAndAfter(const PreparedTable& table, std::size_t predictor)
{
    const Schema& schema = table.before.schema();
    Figure before =
        preparedHistogramFigure(PreparePage::tr("Before"), histogramOf(table.before, predictor, preparedBars), schema);
    Figure after =
        preparedHistogramFigure(PreparePage::tr("After"), histogramOf(table.after, predictor, preparedBars), schema);
    if (const auto cuts = table.fitted.cuts(predictor)) {
        for (const double cut : *cuts)
            before.guides.push_back({Qt::Vertical, cut, {&Theme::text}});
        before.hint += ' ' + (cuts->empty() ? PreparePage::tr("No cut was worth making.")
                                            : PreparePage::tr("Dashed lines are the cut points."));
    }
    return {std::move(before), std::move(after)};
}

} // namespace

PreparePage::PreparePage(Workspace& workspace)
    : Page(workspace, tr("Prepare"),
           tr("Optional steps, learned again from each fold's training rows, so that no test row leaks in."))
{
    const auto clear = [this] {
        this->workspace().edit(tr("Turn off all preparation"),
                               [](Settings& settings) { settings.preparation.clear(); });
    };
    m_clear = makeButton(tr("Turn all off"), clear, "quiet", "arrow-counterclockwise");
    m_export = makeButton(tr("Export table"), [this] { exportTable(); }, "", "download");
    headerActions()->addWidget(m_clear);
    headerActions()->addWidget(m_export);

    QHBoxLayout* columns = rowOf({makeSteps(), makePreview()}, 12);
    columns->setStretch(1, 1);
    body()->addLayout(columns);
    watch(m_previewJob, tr("Preparing"));
    watch(m_columnJob, tr("Preparing"));
    watch(m_exportJob, tr("Writing the table"));
    connect(&m_previewJob, &Job::failed, this, [this] { m_preview->setEnabled(false); });
    refreshOn(&Workspace::tableChanged, &Workspace::settingsChanged);
}

QWidget* PreparePage::makeSteps()
{
    m_scope = new QTabBar;
    m_scope->setAccessibleName(tr("Columns that the steps apply to"));
    m_scope->setElideMode(Qt::ElideRight);
    m_scope->setUsesScrollButtons(false);
    m_scope->setDrawBase(false);
    m_scope->addTab(tr("All columns"));
    m_scope->addTab({});
    connect(m_scope, &QTabBar::currentChanged, this, &PreparePage::showSteps);

    QVBoxLayout* cards = columnOf({});
    for (const StepEntry& entry : preparationSteps()) {
        cards->addWidget(m_cards.emplace_back(new StepCard(entry)));
        connect(m_cards.back(), &StepCard::edited, this, [this, &entry](const Preparation& preparation) {
            workspace().edit(tr("Change %1").arg(qt(entry.name)),
                             [&](Settings& settings) { settings.preparation = preparation; });
        });
    }
    cards->addStretch(1);
    QWidget* steps = widgetOf(columnOf({m_scope, scrolling(widgetOf(cards))}));
    steps->setFixedWidth(350);
    return steps;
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
    preview->addLayout(charts, 5);
    preview->addLayout(tables, 4);
    m_preview = widgetOf(preview);

    QVBoxLayout* layout = columnOf({m_preview});
    layout->insertLayout(0, rowOf({makeLabel(tr("Column")), m_column, nullptr,
                                   makeLabel(tr("This preview and the export learn from all rows."), "hint")}));
    return widgetOf(layout);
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
}

void PreparePage::listColumns()
{
    QStringList names;
    int firstNumeric = -1;
    for (const std::size_t index : m_table ? m_table->dataset.predictorIndices() : std::vector<std::size_t>()) {
        if (firstNumeric < 0 && m_table->dataset.column(index).isNumeric())
            firstNumeric = static_cast<int>(names.size());
        names << qt(m_table->dataset.column(index).name());
    }
    const auto same = static_cast<int>(names.indexOf(m_column->currentText()));
    fillCombo(m_column, names, same >= 0 ? same : std::max(0, firstNumeric));
}

void PreparePage::showSteps()
{
    const bool single = m_scope->currentIndex() == 1;
    const Preparation& preparation = workspace().settings().preparation;
    const bool numeric =
        m_table->dataset.column(m_table->dataset.predictorIndices().at(m_column->currentIndex())).isNumeric();
    m_scope->setTabText(1, plainCaption(tr("Only %1").arg(m_column->currentText())));
    for (std::size_t index = 0; index < m_cards.size(); ++index) {
        const StepEntry& entry = preparationSteps()[index];
        m_cards[index]->setVisible(!single || (entry.byColumn && entry.id != (numeric ? "rare" : "discretize")));
        m_cards[index]->showStep(preparation,
                                 single ? std::optional(m_column->currentText().toStdString()) : std::nullopt);
    }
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
        showColumn();
    };
    m_previewJob.start(work, show, workspace().settings().plan.seed);
}

void PreparePage::showColumn()
{
    if (!m_prepared)
        return;
    m_columnJob.start([table = m_prepared, predictor = m_column->currentIndex()](
                          const RunContext&) { return beforeAndAfter(*table, predictor); },
                      [this](const std::pair<Figure, Figure>& figures) {
                          m_before->setFigure(figures.first);
                          m_after->setFigure(figures.second);
                      });
}

void PreparePage::exportTable()
{
    // Taken first, since events go on arriving while the dialog is open.
    const std::shared_ptr<const PreparedTable> table = m_prepared;
    const std::filesystem::path source = workspace().settings().source.path;
    const std::filesystem::path path =
        askSavePath(this, tr("Export the prepared table"), tr("%1 prepared").arg(pathText(source.stem())),
                    {tr("CSV (*.csv)"), tr("ARFF, for WEKA (*.arff)"), tr("Excel workbook (*.xlsx)")});
    if (path.empty())
        return;
    const auto write = [table, path, source](const RunContext& context) {
        checkOutputPath(path, source);
        writePreparedTable(path, *table, context);
        return context.warnings();
    };
    m_exportJob.start(write, [this, path](const std::vector<std::string>& warnings) {
        banner().showMessage(Banner::Tone::Warning, qt(joined(warnings, " ")));
        announce(this, tr("Saved %1").arg(pathText(path)));
    });
}

} // namespace thymus
