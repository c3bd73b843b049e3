#include "widgets/pages/data/rows_tab.h"

#include "core/base/text.h"
#include "core/data/summary.h"
#include "widgets/forms/file_dialogs.h"
#include "widgets/forms/parts.h"
#include "widgets/forms/table_panel.h"
#include "widgets/pages/data/edits/edit_menus.h"
#include "widgets/pages/data/edits/edit_queue.h"
#include "widgets/pages/data/table_profile.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>

#include <algorithm>
#include <set>
#include <utility>

namespace thymus {
namespace {

constexpr int unknownDecimals = -1;

int decimalsIn(const std::string& number)
{
    const std::size_t point = number.find('.');
    return point == std::string::npos ? 0 : static_cast<int>(number.size() - point - 1);
}

Qt::Alignment cellAlignment(const Column& column)
{
    return Qt::AlignVCenter | (column.attribute().type == ColumnType::Numeric ? Qt::AlignRight : Qt::AlignLeft);
}

std::set<int> placesIn(const QItemSelection& selection)
{
    std::set<int> places;
    for (const QItemSelectionRange& range : selection) {
        for (int place = range.top(); place <= range.bottom(); ++place)
            places.insert(place);
    }
    return places;
}

} // namespace

void RowsModel::setRows(const Dataset& dataset, std::optional<std::vector<RowIndex>> rows)
{
    // Without a reset the view keeps its place and its widths.
    const std::size_t count = rows ? rows->size() : dataset.rowCount();
    const bool sameShape = std::cmp_equal(count, rowCount()) && dataset.columnCount() == m_dataset.columnCount();
    if (!sameShape)
        beginResetModel();
    m_dataset = dataset;
    m_rows = std::move(rows);
    m_decimals.assign(dataset.columnCount(), unknownDecimals);
    if (!sameShape) {
        endResetModel();
    } else if (count > 0) {
        dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
    }
}

int RowsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows ? m_rows->size() : m_dataset.rowCount());
}

int RowsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_dataset.columnCount());
}

QString RowsModel::cellText(const QModelIndex& index) const
{
    const Column& column = m_dataset.column(index.column());
    std::string text = column.cellText(rowAt(index.row()));
    if (column.attribute().type != ColumnType::Numeric || text.find('e') != std::string::npos)
        return qt(text);
    int& decimals = m_decimals[index.column()];
    if (decimals == unknownDecimals) {
        for (const RowIndex row : spreadRows(column.size(), 100))
            decimals = std::max(decimals, std::min(decimalsIn(column.cellText(row)), 6));
    }
    // Zeros are added, but no digit is ever dropped.
    if (const int own = decimalsIn(text); own < decimals)
        text += (own == 0 ? "." : "") + std::string(decimals - own, '0');
    return qt(text);
}

QVariant RowsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Column& column = m_dataset.column(index.column());
    const bool missing = column.isMissing(rowAt(index.row()));
    switch (role) {
    case Qt::DisplayRole:
        return missing ? QString("?") : cellText(index);
    case Qt::EditRole:
        return qt((m_editable.columnCount() > 0 ? m_editable : m_dataset)
                      .column(index.column())
                      .cellText(rowAt(index.row())));
    case Qt::ToolTipRole:
        return missing              ? tr("Missing")
               : column.isNumeric() ? (m_editable.columnCount() > 0 ? tr("Double-click to correct it") : QString())
                                    : plainToolTip(cellText(index).left(1000));
    case Qt::TextAlignmentRole:
        return static_cast<int>(cellAlignment(column));
    case Qt::BackgroundRole:
        return missing ? theme().tint(theme().warning, 0.18) : QVariant();
    case Qt::ForegroundRole:
        return missing || m_dataset.role(index.column()) == Role::Ignored ? theme().muted : QVariant();
    default:
        return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Vertical ? rowCount() : columnCount()))
        return {};
    if (orientation == Qt::Vertical)
        return role == Qt::DisplayRole ? countLabel(rowAt(section) + 1) : QVariant();
    const Column& column = m_dataset.column(section);
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(cellAlignment(column));
    if (role == Qt::ToolTipRole)
        return plainToolTip(qt(column.name()) + '\n' + columnRoleName(m_dataset.role(section)));
    return role == Qt::DisplayRole ? qt(column.name()) : QVariant();
}

Qt::ItemFlags RowsModel::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index) |
           (index.isValid() && m_editable.columnCount() > 0 ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool RowsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role == Qt::EditRole && value != data(index, role))
        cellEdited(rowAt(index.row()), index.column(), value.toString().trimmed());
    return false;
}

RowsTab::RowsTab(EditQueue& edits)
    : m_model(new RowsModel(this)),
      m_view(new QTableView),
      m_filter(new QLineEdit),
      m_filterColumn(makeCombo(
          tr("Column to filter"), [this](int) { runQuery(); }, 14)),
      m_count(makeLabel({}, "hint"))
{
    m_view->setAccessibleName(tr("Rows"));
    m_view->setModel(m_model);
    styleTableView(m_view);

    m_view->setShowGrid(true);
    m_view->setCornerButtonEnabled(false);
    m_view->verticalHeader()->show();
    m_view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_view->verticalHeader()->setHighlightSections(false);
    m_view->verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHeaderView* header = m_view->horizontalHeader();
    header->setTextElideMode(Qt::ElideRight);
    // A click on a header sorts. Selecting the column too would make the view ask about every row.
    disconnect(header, &QHeaderView::sectionPressed, m_view, nullptr);
    disconnect(header, &QHeaderView::sectionEntered, m_view, nullptr);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &RowsTab::runQuery);
    connect(header, &QHeaderView::sectionClicked, this, &RowsTab::columnChosen);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentColumnChanged, this,
            [this](const QModelIndex& current) {
                if (current.isValid())
                    columnChosen(current.column());
            });

    m_view->addAction(tr("Copy rows"), QKeySequence::Copy, this, [this] { copySelection(); })
        ->setShortcutContext(Qt::WidgetShortcut);
    makeSortable(m_view);
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    m_view->addAction(tr("Correct this cell"), this, [this] { m_view->edit(m_view->currentIndex()); });
    connect(m_model, &RowsModel::cellEdited, this,
            [this, &edits](RowIndex row, std::size_t column, const QString& text) {
                edits.addForRows({TableEdit::Kind::SetCell, m_dataset.column(column).name(), {}, text.toStdString()},
                                 {row});
            });

    m_filter->setAccessibleName(tr("Filter rows"));
    m_filter->setPlaceholderText(tr("Filter: a word, > 50, or ? for missing"));
    m_filter->setToolTip(tr("Filters only this view. To leave rows out of training, use Exclude."));
    m_filter->setClearButtonEnabled(true);
    m_filter->setFixedWidth(270);
    connect(m_filter, &QLineEdit::textChanged, this, &RowsTab::runQuery);

    QVBoxLayout* layout = columnOf({widgetOf(rowOf({m_filter, makeLabel(tr("in"), "muted"), m_filterColumn, nullptr,
                                                    m_count, makeExcludeButton(edits)})),
                                    m_view});
    layout->setContentsMargins(0, 8, 0, 0);
    setLayout(layout);
}

QWidget* RowsTab::makeExcludeButton(EditQueue& edits)
{
    auto* menu = new QMenu(this);
    QAction* selected = menu->addAction(tr("Exclude the selected rows"), this, [this, &edits] {
        std::vector<RowIndex> rows;
        for (const int place : placesIn(m_view->selectionModel()->selection()))
            rows.push_back(m_model->rowAt(place));
        if (!rows.empty())
            edits.addForRows({TableEdit::Kind::DropRows}, std::move(rows));
    });
    selected->setShortcut(QKeySequence::Delete);
    selected->setShortcutContext(Qt::WidgetShortcut);
    m_view->addAction(selected);
    QAction* shown = menu->addAction(tr("Exclude all that the filter shows"), this, [this, &edits] {
        const int column = m_filterColumn->currentIndex() - 1;
        edits.add({{TableEdit::Kind::DropMatching, column < 0 ? "" : m_dataset.column(column).name(),
                    m_filter->text().trimmed().toStdString()}});
        m_filter->clear();
    });
    connect(menu, &QMenu::aboutToShow, this, [=, this] { shown->setEnabled(!m_filter->text().trimmed().isEmpty()); });
    return makeMenuButton(tr("Exclude"), menu);
}

void RowsTab::setTable(const Dataset& dataset, const Dataset& editable)
{
    if (dataset.columns() == m_dataset.columns() && dataset.roles() == m_dataset.roles())
        return;
    const bool sameNames = std::ranges::equal(dataset.columns(), m_dataset.columns(), {}, &Column::name, &Column::name);
    m_dataset = dataset;
    m_editable = editable;
    // Until the query has caught up, the view shows rows of the earlier table.
    m_view->clearSelection();
    m_model->setEditable({});
    if (!sameNames) {
        m_filter->blockSignals(true);
        m_filter->clear();
        m_filter->blockSignals(false);
        fillCombo(m_filterColumn, QStringList{tr("any column")} + columnNames(dataset), 0);
        m_view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    }
    runQuery();
    if (!sameNames)
        fitColumns();
}

void RowsTab::runQuery()
{
    const QHeaderView* header = m_view->horizontalHeader();
    RowQuery query{m_filter->text().trimmed().toStdString()};
    if (m_filterColumn->currentIndex() > 0)
        query.filterColumn = m_filterColumn->currentIndex() - 1;
    if (const int section = header->sortIndicatorSection();
        section >= 0 && std::cmp_less(section, m_dataset.columnCount()))
        query.sortColumn = section;
    query.descending = header->sortIndicatorOrder() == Qt::DescendingOrder;
    if (query.filter.empty() && !query.sortColumn) {
        m_job.stop();
        showRows(std::nullopt);
        return;
    }
    m_job.start([dataset = m_editable, query](const RunContext& context) { return queryRows(dataset, query, context); },
                [this](std::vector<RowIndex> rows) { showRows(std::move(rows)); });
}

void RowsTab::showRows(std::optional<std::vector<RowIndex>> rows)
{
    m_view->clearSelection();
    m_model->setRows(m_dataset, std::move(rows));
    m_model->setEditable(m_editable);
    // Qt visits every selected cell, so "select all" is for tables of a modest size.
    const bool modest = std::int64_t{m_model->rowCount()} * m_model->columnCount() <= 200'000;
    m_view->setSelectionMode(modest ? QAbstractItemView::ExtendedSelection : QAbstractItemView::SingleSelection);
    const auto shown = static_cast<std::size_t>(m_model->rowCount());
    const QString all = countLabel(m_dataset.rowCount());
    m_count->setText(shown == m_dataset.rowCount() ? tr("%1 rows").arg(all)
                                                   : tr("%1 of %2 rows").arg(countLabel(shown), all));
    m_view->verticalHeader()->setFixedWidth(fontMetrics().horizontalAdvance(all) + 20);
    m_view->verticalHeader()->viewport()->update();
}

/// Measuring every column of a very wide table would hold up the window.
void RowsTab::fitColumns()
{
    const QFontMetrics metrics = fontMetrics();
    for (int column = 0; column < std::min(m_model->columnCount(), 150); ++column) {
        int width = metrics.horizontalAdvance(qt(m_dataset.column(column).name())) + 30;
        for (int row = 0; row < std::min(m_model->rowCount(), 12); ++row)
            width =
                std::max(width, metrics.horizontalAdvance(m_model->index(row, column).data().toString().left(60)) + 24);
        m_view->setColumnWidth(column, std::min(width, 260));
    }
}

void RowsTab::copySelection()
{

    const QItemSelection selection = m_view->selectionModel()->selection();
    if (selection.isEmpty())
        return;

    Table table;
    for (const ColumnPtr& column : m_dataset.columns())
        table.header.push_back(column->name());
    for (const int place : placesIn(selection)) {
        std::vector<std::string>& cells = table.rows.emplace_back();
        for (const ColumnPtr& column : m_dataset.columns())
            cells.push_back(column->cellText(m_model->rowAt(place)));
    }
    QGuiApplication::clipboard()->setText(qt(tableAsCsv(table)));
    announce(this, tr("Rows copied: %1").arg(countLabel(table.rows.size())));
}

} // namespace thymus
