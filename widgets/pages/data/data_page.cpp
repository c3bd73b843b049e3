#include "widgets/pages/data/data_page.h"

#include "core/io/csv/csv_remedies.h"
#include "core/io/edits/edit_text.h"
#include "core/io/table_reader.h"
#include "widgets/forms/read_chips.h"
#include "widgets/pages/data/column_charts.h"
#include "widgets/pages/data/columns_tab.h"
#include "widgets/pages/data/edits/edit_dialog.h"
#include "widgets/pages/data/edits/edit_menus.h"
#include "widgets/pages/data/edits/edits_card.h"
#include "widgets/pages/data/explore_tab.h"
#include "widgets/pages/data/findings_card.h"
#include "widgets/pages/data/rows_tab.h"
#include "widgets/pages/data/words_tab.h"

#include <QSplitter>
#include <QTabWidget>

#include <algorithm>
#include <utility>

namespace thymus {

namespace {

void editReading(Workspace& workspace, const QString& description, const ReadChips::Change& change)
{
    workspace.edit(description, [&](Settings& settings) {
        if (changeReading(settings.source.options, change))
            settings.decision = {};
    });
}

void editReadOption(Workspace& workspace, const QString& description, const std::string& key, const std::string& value)
{
    editReading(workspace, description, [&](ReadOptions& options) { options.set(key, value); });
}

} // namespace

DataPage::DataPage(Workspace& workspace)
    : Page(workspace, tr("Data")),
      m_queue(new EditQueue(workspace)),
      m_edits(new EditsCard(*m_queue)),
      m_chips(new ReadChips(std::bind_front(editReading, std::ref(workspace)))),
      m_refusal(new Banner),
      m_content(new QSplitter),
      m_findings(new FindingsCard),
      m_tabs(new QTabWidget),
      m_columns(new ColumnsTab(*m_queue)),
      m_rows(new RowsTab(*m_queue)),
      m_scatter(new ScatterTab),
      m_words(new WordsTab(workspace)),
      m_inspector(new ColumnInspector),
      m_explore(new ExploreTab(workspace)),
      m_profileJob(this)
{
    m_tabs->setAccessibleName(tr("Views of the table"));
    m_tabs->addTab(m_columns, tr("Columns"));
    m_tabs->addTab(m_rows, tr("Rows"));
    m_tabs->addTab(m_scatter, tr("Scatter"));
    m_tabs->setTabVisible(m_tabs->addTab(m_words, tr("Words")), false);
    m_tabs->addTab(m_explore, tr("Explore"));
    auto* card = new Card(m_tabs);
    card->body()->setContentsMargins(16, 4, 16, 12);
    QVBoxLayout* left = columnOf({m_findings, card}, 12);
    left->setStretch(1, 1);
    m_content->addWidget(widgetOf(left));
    QVBoxLayout* right = columnOf({m_edits, m_inspector}, 12);
    right->setStretch(1, 1);
    m_content->addWidget(widgetOf(right));
    m_content->setHandleWidth(12);
    m_content->setChildrenCollapsible(false);
    m_content->setStretchFactor(0, 3);
    m_content->setStretchFactor(1, 1);
    m_content->setSizes({800, 330});
    body()->addWidget(m_chips);
    body()->addWidget(m_refusal);
    body()->addWidget(m_content, 1);
    body()->addStretch();

    connect(m_tabs, &QTabWidget::currentChanged, this, &DataPage::fillCurrentTab);
    connect(m_columns, &ColumnsTab::columnChosen, this, &DataPage::inspect);
    connect(m_rows, &RowsTab::columnChosen, this, &DataPage::inspect);
    connect(m_findings, &FindingsCard::fixChosen, this,
            [&workspace](const Finding::Fix& fix) { editReadOption(workspace, qt(fix.label), fix.option, fix.value); });
    watch(m_explore->job(), tr("Exploring the table"));
    m_queue->setParent(this);
    m_editButton = makeMenuButton(tr("Edit table"), makeTableEditMenu(this, *m_queue));
    headerActions()->addWidget(m_editButton);
    connect(m_queue, &EditQueue::refused, this,
            [this](const QString& reason) { reason.isEmpty() ? banner().hide() : banner().showProblem(reason); });
    connect(&workspace, &Workspace::classCutsRequested, this,
            [this](std::size_t column) { askForClassCuts(this, *m_queue, column); });
    connect(&m_queue->job(), &Job::started, this, [this] { jobStarted(&m_queue->job(), tr("Editing the table")); });
    watch(m_profileJob, tr("Summarising the columns"));
    watch(m_rows->job(), tr("Arranging the rows"));
    watch(m_words->job(), tr("Counting the words"));
    refreshOn(&Workspace::tableChanged);
}

void DataPage::refresh()
{
    const std::shared_ptr<const LoadedTable> previous = std::exchange(m_table, workspace().table());
    const bool refused = !m_table && !workspace().loadJob().isRunning() && !workspace().loadError().isEmpty();
    m_chips->showSource(workspace().settings().source, m_table ? &m_table->format : nullptr);
    m_refusal->hide();
    m_edits->refresh();
    m_editButton->setEnabled(m_table != nullptr);
    m_content->setVisible(m_table != nullptr);
    setSubtitle({});
    if (!m_table) {
        // The old table's memory goes now.
        m_profileJob.stop();
        m_profile.reset();
        m_explore->setTable({});
        m_columns->setTable({}, nullptr);
        m_rows->setTable({}, {});
        m_scatter->setProfile(nullptr);
        m_words->setTable({});
        if (refused)
            showRefusal();
        else
            requireTable();
        return;
    }

    showContent();
    if (m_table != previous) {
        m_profileJob.start([dataset = m_table->dataset, profile = m_profile](
                               const RunContext& context) { return profileTable(dataset, profile, context); },
                           [this](ProfilePtr profile) {
                               m_profile = std::move(profile);
                               showTable();
                           });
    }
    showTable();
}

void DataPage::showRefusal()
{
    showContent();
    const QString& reason = workspace().loadError();
    m_refusal->showMessage(Banner::Tone::Problem, reason);
    for (const CsvRemedy& remedy : csvRemediesIn(reason.toStdString())) {
        m_refusal->addButton(qt(remedy.button), [this, remedy] {
            editReadOption(workspace(), qt(remedy.button), remedy.option, remedy.value);
        });
    }
    const std::vector<TableEdit>& edits = workspace().settings().source.options.edits;
    const auto failed = std::ranges::find_if(
        edits, [&](const TableEdit& edit) { return reason.contains('"' + qt(describeEdit(edit)) + '"'); });
    if (failed != edits.end()) {
        m_refusal->addButton(tr("Remove this edit"), [this, edit = *failed] {
            workspace().edit(tr("Remove an edit"),
                             [&](Settings& settings) { std::erase(settings.source.options.edits, edit); });
        });
    }
    if (workspace().settings().source.options != ReadOptions() && workspace().undoStack().canUndo())
        m_refusal->addButton(tr("Undo"), [this] { workspace().undoStack().undo(); });
    else
        m_refusal->addButton(tr("Open another file"), [this] { workspace().openRequested(); });
}

void DataPage::showTable()
{
    const Dataset& dataset = m_table->dataset;
    setSubtitle(tr("%1 rows and %2 columns. Check how they were read, and choose the columns to use.")
                    .arg(countLabel(dataset.rowCount()), countLabel(dataset.columnCount())));
    // The old findings stay until the new ones are whole, so that the page does not jump twice.
    if (!m_profile || !m_profileJob.isRunning()) {
        Findings findings = m_table->findings;
        if (m_profile)
            findings.insert(findings.end(), m_profile->findings.begin(), m_profile->findings.end());
        m_findings->setFindings(std::move(findings));
        m_inspector->showColumn(m_profile, m_inspected);
    }
    m_columns->setTable(dataset, m_profile);
    const bool hasText = !WordsTab::columnsOf(dataset).empty();
    if (!hasText && m_tabs->currentWidget() == m_words)
        m_tabs->setCurrentWidget(m_columns);
    m_tabs->setTabVisible(m_tabs->indexOf(m_words), hasText);
    fillCurrentTab();
}

void DataPage::fillCurrentTab()
{
    const bool exploring = m_tabs->currentWidget() == m_explore;
    m_inspector->parentWidget()->setVisible(!exploring);
    if (m_table && exploring)
        m_explore->setTable(m_table->dataset);
    if (m_table && m_tabs->currentWidget() == m_rows)
        m_rows->setTable(m_table->dataset, columnsOf(*m_table));
    else if (m_tabs->currentWidget() == m_scatter)
        m_scatter->setProfile(m_profile);
    else if (m_table && m_tabs->currentWidget() == m_words)
        m_words->setTable(m_table->dataset);
}

void DataPage::inspect(std::size_t column)
{
    if (std::exchange(m_inspected, column) != column)
        m_inspector->showColumn(m_profile, column);
}

} // namespace thymus
