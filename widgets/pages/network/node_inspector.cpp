#include "widgets/pages/network/node_inspector.h"

#include "core/filters/column_filter.h"
#include "core/network/editing.h"
#include "core/network/node_table.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_buttons.h"
#include "widgets/forms/table_panel.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollArea>
#include <QTableView>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

QWidget* makeCanvasHelp()
{
    const std::vector<std::pair<QString, QString>> tips{
        {NodeInspector::tr("Set evidence"),
         NodeInspector::tr("Click a state to observe it. The other bars then show the posterior probabilities. Click "
                           "it again to remove the evidence.")},
        {NodeInspector::tr("Edit a node"),
         NodeInspector::tr("Click its name to change its states and probabilities here. Drag it to move it.")},
        {NodeInspector::tr("Draw"),
         NodeInspector::tr("Double-click the background for a new node. Drag from a node's + to another node for an "
                           "arc. Delete removes what is selected.")},
        {NodeInspector::tr("Learn"),
         NodeInspector::tr(
             "Learn with EM fits the tables to the open table. A node with no column is hidden, and drawn dashed.")}};
    QVBoxLayout* column = columnOf({}, 2);
    for (const auto& [title, text] : tips) {
        column->addWidget(makeLabel(title, "heading"));
        column->addWidget(makeParagraph(text, "muted"));
        column->addSpacing(14);
    }
    column->addStretch();
    return scrolling(widgetOf(column));
}

QListWidget* makeNameList(const QString& name)
{
    auto* list = new QListWidget;
    list->setAccessibleName(name);
    list->setFixedHeight(78);
    list->setUniformItemSizes(true);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setLook(list, "boxed");
    return list;
}

/// Keeps the current row, and leaves a list alone that is already right.
void fillNameList(QListWidget* list, const QStringList& names, Qt::ItemFlags flags)
{
    const QSignalBlocker quiet(list);
    while (list->count() > names.size())
        delete list->takeItem(list->count() - 1);
    for (int row = 0; row < names.size(); ++row) {
        if (row == list->count())
            list->addItem(QString());
        list->item(row)->setText(names[row]);
        list->item(row)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | flags);
    }
}

/// The selected row, or else the last.
int chosenRowOf(const QListWidget* list)
{
    return list->selectedItems().isEmpty() ? list->count() - 1 : list->currentRow();
}

} // namespace

NodeInspector::NodeInspector(NetworkDocument& document)
    : m_document(document), m_model(document), m_help(makeCanvasHelp())
{
    m_form = makeForm();
    setLayout(columnOf({m_help, m_form}));
    showNode(std::nullopt);
}

QWidget* NodeInspector::makeForm()
{
    m_name = new QLineEdit;
    m_name->setAccessibleName(tr("Node name"));
    connect(m_name, &QLineEdit::editingFinished, this, &NodeInspector::rename);
    m_source = new ElidedLabel({}, "hint");
    m_evidence = makeCombo(
        tr("Evidence"), [this](int entry) { m_document.observeState(*m_node, static_cast<State>(entry - 1)); }, 8);
    m_states = makeNameList(tr("States"));
    m_states->setToolTip(tr("Double-click a state to rename it"));
    connect(m_states, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        changeStates(tr("Rename a state"),
                     [&](auto& states, auto&) { states[m_states->row(item)] = item->text().trimmed().toStdString(); });
    });
    m_parents = makeNameList(tr("Parents"));
    m_newParent = makeCombo(
        tr("Add a parent"),
        [this](int entry) {
            if (entry > 0)
                m_document.addArc(m_newParent->itemData(entry).toULongLong(), *m_node);
            m_newParent->setCurrentIndex(0);
        },
        5);
    m_removeState = makeIconButton("dash-lg", tr("Remove the state"), [this] { removeState(); });
    m_removeParent = makeIconButton("dash-lg", tr("Remove the parent"),
                                    [this] { m_document.removeArc(node().parents[chosenRowOf(m_parents)], *m_node); });
    m_table = new QTableView;
    m_table->setAccessibleName(tr("Probabilities"));
    m_table->setModel(&m_model);
    styleTableView(m_table);
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);

    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->addWidget(makeLabel(tr("Name"), "muted"), 0, 0);
    grid->addWidget(makeLabel(tr("Evidence"), "muted"), 0, 1);
    grid->addWidget(m_name, 1, 0);
    grid->addWidget(m_evidence, 1, 1);
    grid->addWidget(m_source, 2, 0, 1, 2);
    grid->addLayout(rowOf({makeLabel(tr("States"), "muted"), nullptr,
                           makeIconButton("plus-lg", tr("Add a state"), [this] { addState(); }), m_removeState},
                          0),
                    3, 0);
    grid->addLayout(rowOf({makeLabel(tr("Parents"), "muted"), nullptr, m_newParent, m_removeParent}, 2), 3, 1);
    grid->addWidget(m_states, 4, 0);
    grid->addWidget(m_parents, 4, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);

    QPushButton* remove = makeButton(tr("Remove node"), [this] { m_document.removeNode(*m_node); }, "quiet", "trash");
    const auto table = [this] { return nodeTable(m_document.network(), *m_node); };
    QPushButton* copy = makeCopyTableButton(table);
    QPushButton* save = makeExportTableButton(table);
    copy->setAccessibleName(tr("Copy the probabilities"));
    save->setAccessibleName(tr("Export the probabilities"));
    m_table->setToolTip(tr("Each row adds up to 1 as you type."));
    QVBoxLayout* column = columnOf({widgetOf(grid), m_table, widgetOf(rowOf({copy, save, nullptr, remove}, 2))}, 10);
    column->setStretch(1, 1);
    return widgetOf(column);
}

void NodeInspector::showNode(std::optional<std::size_t> node)
{
    // First, since hiding the form ends an edit of the name, which must not reach another node.
    m_name->setModified(false);
    m_node = node;
    m_help->setVisible(!node);
    m_form->setVisible(node.has_value());
    if (m_model.showNode(node))
        fitTable();
    if (!node)
        return;
    m_name->setText(qt(this->node().name));
    m_source->setText(!m_document.matchesTable()   ? tr("No open table has this network's columns.")
                      : m_document.hidden()[*node] ? tr("Hidden: the table has no such column, so EM infers it.")
                                                   : tr("Learned from the column of this name."));
    fillCombo(m_evidence, QStringList{tr("Not observed")} + qt(this->node().states), m_document.evidence()[*node] + 1);
    showLists();
}

void NodeInspector::showLists()
{
    const Network& network = m_document.network();
    fillNameList(m_states, qt(node().states), Qt::ItemIsEditable);
    QStringList parents;
    for (const std::size_t parent : node().parents)
        parents << qt(network.nodes[parent].name);
    fillNameList(m_parents, parents, {});
    fillCombo(m_newParent, {tr("Add…")}, 0);
    for (std::size_t other = 0; other < network.size(); ++other) {
        if (other != m_node && std::ranges::count(node().parents, other) == 0)
            m_newParent->addItem(qt(network.nodes[other].name), static_cast<qulonglong>(other));
    }
    m_newParent->view()->setMinimumWidth(180);
    m_removeState->setEnabled(node().states.size() > 1);
    m_removeParent->setEnabled(!parents.isEmpty());
}

void NodeInspector::fitTable()
{
    constexpr int mostStretched = 4;
    m_table->horizontalHeader()->setSectionResizeMode(
        m_model.columnCount() <= mostStretched ? QHeaderView::Stretch : QHeaderView::Interactive);
    m_table->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    if (m_model.columnCount() > mostStretched && m_model.columnCount() < 100)
        m_table->resizeColumnsToContents();
}

void NodeInspector::rename()
{
    if (!m_node || !m_name->isModified())
        return;
    m_name->setModified(false);
    m_document.edit(tr("Rename a node"), [this](Network network) {
        network.nodes[*m_node].name = m_name->text().trimmed().toStdString();
        network.checkStructure();
        return network;
    });
    m_name->setText(qt(node().name));
}

void NodeInspector::changeStates(const QString& description,
                                 const std::function<void(std::vector<std::string>&, std::vector<State>&)>& change)
{
    std::vector<std::string> states = node().states;
    std::vector<State> sources(states.size());
    std::iota(sources.begin(), sources.end(), State{0});
    change(states, sources);
    if (!m_document.edit(description,
                         [&](Network network) { return withStates(std::move(network), *m_node, states, sources); }))
        showLists();
}

void NodeInspector::addState()
{
    changeStates(tr("Add a state"), [](auto& states, auto& sources) {
        states.push_back(freshLabel(tr("state %1").arg(states.size() + 1).toStdString(), states));
        sources.push_back(unknownState);
    });
    m_states->setCurrentRow(m_states->count() - 1);
}

void NodeInspector::removeState()
{
    changeStates(tr("Remove a state"), [row = chosenRowOf(m_states)](auto& states, auto& sources) {
        states.erase(states.begin() + row);
        sources.erase(sources.begin() + row);
    });
}

} // namespace thymus
