#include "widgets/pages/data/columns_tab.h"

#include "core/data/role_guess.h"
#include "core/io/table_reader.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/edits/edit_menus.h"
#include "widgets/pages/data/edits/edit_queue.h"
#include "widgets/workspace/workspace.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QSortFilterProxyModel>
#include <QTableView>

#include <algorithm>
#include <set>

namespace thymus {

ColumnsTab::ColumnsTab(EditQueue& edits)
    : m_workspace(edits.workspace()),
      m_model(new ColumnsModel(this)),
      m_sorted(new QSortFilterProxyModel(this)),
      m_view(new QTableView),
      m_selection(new ElidedLabel({}, "hint")),
      m_type(makeMenuButton(tr("Set type"), nullptr)),
      m_role(makeMenuButton(tr("Set role"), nullptr))
{
    m_sorted->setSourceModel(m_model);
    m_sorted->setSortRole(ColumnsModel::sortRole);
    m_sorted->setFilterCaseSensitivity(Qt::CaseInsensitive);
    setUpView();
    makeMenus();
    QMenu* editMenu = makeColumnEditMenu(this, edits, [this] { return selectedColumns(); });
    m_view->addAction(editMenu->menuAction());

    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Find a column"));
    search->setAccessibleName(search->placeholderText());
    search->setClearButtonEnabled(true);
    search->setMaximumWidth(200);
    connect(search, &QLineEdit::textChanged, m_sorted, &QSortFilterProxyModel::setFilterFixedString);
    connect(m_model, &ColumnsModel::useToggled, this, [this](std::size_t column, bool used) {
        std::vector<std::size_t> columns = selectedColumns();
        if (std::ranges::count(columns, column) == 0)
            columns = {column};
        setRole(columns, used ? Role::Predictor : Role::Ignored);
    });

    QHBoxLayout* tools = rowOf({search, m_selection, m_type, m_role, makeMenuButton(editMenu->title(), editMenu)});
    tools->setStretch(1, 1);
    QVBoxLayout* layout = columnOf({widgetOf(tools), m_view});
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

void ColumnsTab::setUpView()
{
    m_view->setAccessibleName(tr("Columns"));
    m_view->setModel(m_sorted);
    styleTableView(m_view);
    m_view->setItemDelegate(new ColumnsDelegate(*m_model, m_view));
    m_view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_view->verticalHeader()->setDefaultSectionSize(34);
    m_view->setIconSize({});
    m_view->viewport()->setAttribute(Qt::WA_Hover);
    QHeaderView* header = m_view->horizontalHeader();
    makeSortable(m_view);
    connect(header, &QHeaderView::sortIndicatorChanged, m_sorted, &QSortFilterProxyModel::sort);
    header->setSectionResizeMode(ColumnsModel::Name, QHeaderView::Stretch);
    header->setMinimumSectionSize(60);
    const std::map<int, int> widths{{ColumnsModel::Type, 84},          {ColumnsModel::Part, 88},
                                    {ColumnsModel::Distribution, 148}, {ColumnsModel::Missing, 70},
                                    {ColumnsModel::Distinct, 74},      {ColumnsModel::Relevance, 104}};
    for (const auto& [field, width] : widths)
        header->resizeSection(field, width);

    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &ColumnsTab::showSelection);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid())
                    columnChosen(current.data(ColumnsModel::columnRole).toUInt());
            });
    connect(m_view, &QTableView::clicked, this, [this](const QModelIndex& index) {
        const bool editable = index.column() == ColumnsModel::Type || index.column() == ColumnsModel::Part;
        if (editable && QGuiApplication::keyboardModifiers() == Qt::NoModifier) {
            (index.column() == ColumnsModel::Type ? m_type : m_role)
                ->menu()
                ->popup(m_view->viewport()->mapToGlobal(m_view->visualRect(index).bottomLeft()));
        }
    });
}

void ColumnsTab::makeMenus()
{
    auto* types = new QMenu(tr("Set type"), this);
    for (const ColumnType type : {ColumnType::Numeric, ColumnType::Nominal, ColumnType::Date, ColumnType::Text})
        types->addAction(columnTypeName(type), this, [this, type] { setType(type); });
    types->addSeparator();
    types->addAction(tr("As detected"), this, [this] { setType(std::nullopt); });
    m_type->setMenu(types);

    auto* roles = new QMenu(tr("Set role"), this);
    for (const Role role : {Role::Predictor, Role::Ignored, Role::Class, Role::Group, Role::Time})
        roles->addAction(columnRoleName(role), this, [this, role] { setRole(selectedColumns(), role); });
    m_role->setMenu(roles);

    m_view->addActions({types->menuAction(), roles->menuAction()});
}

void ColumnsTab::setTable(const Dataset& dataset, const ProfilePtr& profile)
{
    // After an edit the selection stays on its column, or goes to the one that was added.
    const std::size_t before = m_model->dataset().columnCount();
    const QModelIndex current = m_view->currentIndex();
    const std::size_t count = dataset.columnCount();
    const bool grew =
        count > before && std::ranges::equal(m_model->dataset().columns(), std::span(dataset.columns()).first(before),
                                             {}, &Column::name, &Column::name);
    const std::size_t wanted = grew ? before : current.data(ColumnsModel::columnRole).toUInt();
    const bool follows = current.isValid() && (grew || count == before);
    m_model->setTable(dataset, profile);
    if (follows && !m_view->currentIndex().isValid())
        m_view->setCurrentIndex(m_sorted->mapFromSource(m_model->index(static_cast<int>(wanted), 0)));
    if (!m_view->currentIndex().isValid() && m_sorted->rowCount() > 0) {
        const std::vector<std::size_t> predictors = dataset.predictorIndices();
        m_view->setCurrentIndex(
            m_sorted->mapFromSource(m_model->index(predictors.empty() ? 0 : static_cast<int>(predictors[0]), 0)));
    }
    showSelection();
}

std::vector<std::size_t> ColumnsTab::selectedColumns() const
{
    std::set<std::size_t> columns;
    for (const QItemSelectionRange& range : m_view->selectionModel()->selection()) {
        for (int row = range.top(); range.isValid() && row <= range.bottom(); ++row)
            columns.insert(m_sorted->mapToSource(m_sorted->index(row, 0)).row());
    }
    return {columns.begin(), columns.end()};
}

void ColumnsTab::showSelection()
{
    const std::size_t count = selectedColumns().size();
    m_selection->setText(count > 1 ? tr("%1 columns selected").arg(countLabel(count))
                                   : tr("Shift or Ctrl selects several"));
    m_type->setEnabled(count > 0);
    m_role->setEnabled(count > 0);
    // The roles after Predictor and Ignored are for one column.
    for (QAction* action : m_role->menu()->actions().mid(2))
        action->setEnabled(count == 1);
}

void ColumnsTab::setRole(const std::vector<std::size_t>& columns, Role role)
{
    const Dataset dataset = m_model->dataset();
    std::vector<std::size_t> changed;
    std::set<std::string> names;
    for (const std::size_t column : columns) {
        // The class stays out of a change to many columns, such as "ignore all".
        if (dataset.role(column) != role && (columns.size() == 1 || dataset.role(column) != Role::Class)) {
            changed.push_back(column);
            names.insert(dataset.column(column).name());
        }
    }
    if (names.empty())
        return;
    if (role == Role::Class) {
        m_workspace.setClass(*names.begin());
        return;
    }
    if (role == Role::Group || role == Role::Time) {
        m_workspace.edit(tr("Give %1 the role %2").arg(qt(*names.begin()), columnRoleName(role)),
                         [&](Settings& settings) { settings.source.options.set(roleKey(role), *names.begin()); });
        return;
    }
    const QString what = names.size() == 1 ? qt(*names.begin()) : tr("%1 columns").arg(names.size());
    m_workspace.edit((role == Role::Ignored ? tr("Ignore %1") : tr("Use %1")).arg(what), [&](Settings& settings) {
        ReadOptions& options = settings.source.options;
        const auto isChanged = [&](const std::string& name) { return names.contains(name); };
        const bool wasNamed = std::erase_if(options.ignored, isChanged) > 0;
        std::erase_if(options.used, isChanged);
        for (std::string* name : {&options.group, &options.time}) {
            if (isChanged(*name))
                name->clear();
        }
        for (const std::size_t column : changed) {
            if (dataset.role(column) == Role::Class) {
                options.set("class", "");
                settings.decision = {};
            }
            // Ticking a column again gives the very settings of before, so that a run is not stale.
            if (role == Role::Ignored)
                options.ignored.push_back(dataset.column(column).name());
            else if (!wasNamed || guessUseless(dataset, column) != Useless::No)
                options.used.push_back(dataset.column(column).name());
        }
    });
}

void ColumnsTab::setType(std::optional<ColumnType> type)
{
    const Dataset dataset = m_model->dataset();
    m_workspace.edit(tr("Change the type"), [&](Settings& settings) {
        ReadOptions& options = settings.source.options;
        const auto before = options.types;
        for (const std::size_t column : selectedColumns()) {
            const Attribute& attribute = dataset.column(column).attribute();
            const std::string name = nameInFile(*m_workspace.table(), column).value_or(attribute.name);
            if (!type)
                options.types.erase(name);
            else if (type != attribute.type)
                options.types[name] = *type;
        }
        // Otherwise the guess of the class could move to a column that has just become nominal.
        if (options.types != before && dataset.classIndex())
            options.className = dataset.column(*dataset.classIndex()).name();
    });
}

} // namespace thymus
