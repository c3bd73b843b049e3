#include "widgets/forms/table_panel.h"

#include "widgets/forms/parts.h"
#include "widgets/forms/table_buttons.h"
#include "widgets/forms/thumbnails.h"
#include "widgets/theme/short_labels.h"

#include <QApplication>
#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QTableView>

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace thymus {

void TextTableModel::setTable(Table table, Decorator decorator)
{
    // Without a reset, the selection and the scroll position survive a change of numbers.
    const bool sameShape = table.header == m_table.header && table.rows.size() == m_table.rows.size();
    if (!sameShape)
        beginResetModel();
    m_table = std::move(table);
    m_shortNames.clear();
    m_decorator = std::move(decorator);
    if (!sameShape)
        endResetModel();
    else if (rowCount() > 0)
        dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void TextTableModel::setShortNames(QStringList names)
{
    if (std::exchange(m_shortNames, std::move(names)) != m_shortNames)
        dataChanged(index(0, 0), index(rowCount() - 1, 0));
}

int TextTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int TextTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_table.header.size());
}

Qt::Alignment TextTableModel::alignmentOf(int column) const
{
    return Qt::AlignVCenter | (std::cmp_less(column, m_table.textColumns) ? Qt::AlignLeft : Qt::AlignRight);
}

QVariant TextTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (QVariant decoration = m_decorator ? m_decorator(index.row(), index.column(), role) : QVariant();
        decoration.isValid())
        return decoration;
    const std::string& text = m_table.rows[index.row()][index.column()];
    if (role == Qt::DisplayRole)
        return index.column() == 0 && !m_shortNames.isEmpty() ? m_shortNames[index.row()] : qt(text);
    if (role == Qt::ToolTipRole && text.size() > 16)
        return plainToolTip(qt(text));
    return role == Qt::TextAlignmentRole ? QVariant(alignmentOf(index.column()).toInt()) : QVariant();
}

QVariant TextTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::DisplayRole)
        return qt(m_table.header[section]);
    return role == Qt::TextAlignmentRole ? QVariant(alignmentOf(section).toInt()) : QVariant();
}

TablePanel::TablePanel()
    : m_model(new TextTableModel(this)),
      m_view(new QTableView),
      m_title(new ElidedLabel({}, "heading")),
      m_note(makeParagraph({}, "hint")),
      m_controls(rowOf({}))
{
    m_view->setModel(m_model);
    styleTableView(m_view);
    m_view->viewport()->installEventFilter(this);
    m_refit.setSingleShot(true);
    connect(&m_refit, &QTimer::timeout, this, &TablePanel::fitColumns);

    const auto shown = [this] { return table(); };
    QHBoxLayout* header = rowOf({m_title, makeCopyTableButton(shown), makeExportTableButton(shown)}, 2);
    header->setStretch(0, 1);
    header->insertLayout(1, m_controls);
    QVBoxLayout* layout = columnOf({m_view, m_note}, 4);
    layout->setStretch(0, 1);
    layout->insertLayout(0, header);
    setLayout(layout);
}

void TablePanel::setTable(Table table, TextTableModel::Decorator decorator)
{
    m_title->setText(qt(table.title));
    m_view->setAccessibleName(qt(table.title));
    m_note->setText(qt(table.note));
    m_note->setVisible(!table.note.empty());
    m_model->setTable(std::move(table), std::move(decorator));
    fitColumns();
}

void TablePanel::setVisibleRows(int rows)
{
    m_visibleRows = rows;
    fitColumns();
}

bool TablePanel::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show)
        m_refit.start(0);
    return QWidget::eventFilter(watched, event);
}

int TablePanel::contentWidth(int column) const
{
    const std::vector<std::vector<std::string>>& rows = table().rows;
    if (rows.empty())
        return 0;
    // Setting text is slow, and a confusion matrix may have ten thousand cells. Digits are all one width.
    std::vector<int> longest(std::min<std::size_t>(rows.size(), 1000));
    std::iota(longest.begin(), longest.end(), 0);
    const auto measured =
        std::min<std::ptrdiff_t>(std::ssize(longest), std::cmp_less(column, table().textColumns) ? 4 : 1);
    std::ranges::partial_sort(longest, longest.begin() + measured, std::greater(),
                              [&](int row) { return rows[row][column].size(); });
    int width = 0;
    for (const int row : std::span(longest).first(measured))
        width = std::max(width, m_view->sizeHintForIndex(m_model->index(row, column)).width());
    return width;
}

void TablePanel::fitColumns()
{
    constexpr int narrowestText = 130;
    QHeaderView* header = m_view->horizontalHeader();
    const int columns = m_model->columnCount();
    m_model->setShortNames({});
    std::vector<int> widths(columns);
    for (int column = 0; column < columns; ++column)
        widths[column] = std::min(420, std::max(contentWidth(column) + 6, header->sectionSizeHint(column)));

    // Spare room is shared by all columns; a shortage is taken from the words, never from the numbers.
    int spare = m_view->maximumViewportSize().width() - std::accumulate(widths.begin(), widths.end(), 0) -
                (m_view->verticalScrollBar()->isVisible() ? m_view->verticalScrollBar()->width() : 0);
    const int textColumns = std::min(columns, static_cast<int>(table().textColumns));
    for (int column = 0; column < columns; ++column) {
        int change = spare / (columns - column);
        if (spare < 0)
            change = column < textColumns
                         ? std::max(spare / (textColumns - column), std::min(0, narrowestText - widths[column]))
                         : 0;
        header->resizeSection(column, widths[column] + change);
        spare -= change;
    }
    shortenNames();
    if (m_visibleRows > 0) {
        const int rows = std::min(m_model->rowCount(), m_visibleRows);
        m_view->setFixedHeight(header->sizeHint().height() + rows * m_view->verticalHeader()->defaultSectionSize() +
                               (spare < 0 ? 16 : 4));
    }
}

void TablePanel::shortenNames()
{
    // The view cuts off the end of a long cell, which is where the names of variants differ.
    constexpr std::size_t mostNames = 200;
    constexpr int padding = 44;
    const int width = m_view->columnWidth(0) - padding;
    QStringList names;
    QSet<QString> cut;
    for (std::size_t row = 0; row < table().rows.size() && table().rows.size() <= mostNames; ++row) {
        names << qt(table().rows[row].front());
        cut << m_view->fontMetrics().elidedText(names.back(), Qt::ElideRight, width);
    }
    // A thumbnail needs the whole path, and shortens it itself.
    const bool clash = table().textColumns > 0 && imagePathIn(m_model->index(0, 0)).isEmpty() &&
                       cut.size() < QSet(names.begin(), names.end()).size() && m_view->columnWidth(0) < contentWidth(0);
    m_model->setShortNames(clash ? elidedApart(names, m_view->fontMetrics(), width) : QStringList());
}

void styleTableView(QTableView* view)
{
    view->setItemDelegate(new ThumbnailDelegate(view));
    view->verticalHeader()->hide();
    view->verticalHeader()->setDefaultSectionSize(26);
    view->horizontalHeader()->setHighlightSections(false);
    view->horizontalHeader()->setResizeContentsPrecision(60);
    view->setShowGrid(false);
    view->setWordWrap(false);
    view->setIconSize({10, 10});
    view->setTabKeyNavigation(false);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
}

void makeSortable(QTableView* view)
{
    QHeaderView* header = view->horizontalHeader();
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->setSortIndicatorClearable(true);
    header->setSortIndicatorShown(false);
    // The style keeps room for the arrow in every section, which would set the titles off from their numbers.
    QObject::connect(header, &QHeaderView::sortIndicatorChanged, header, [header](int section) {
        header->setSortIndicatorShown(section >= 0);
        setLook(header, section >= 0 ? "sorted" : "");
    });
    const auto addOrder = [=](const QString& text, Qt::SortOrder order) {
        view->addAction(text, view, [=] { header->setSortIndicator(view->currentIndex().column(), order); });
    };
    addOrder(TablePanel::tr("Sort ascending"), Qt::AscendingOrder);
    addOrder(TablePanel::tr("Sort descending"), Qt::DescendingOrder);
    view->setContextMenuPolicy(Qt::ActionsContextMenu);
}

QIcon swatchIcon(const QColor& colour)
{
    QPixmap pixmap(40, 40);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(pixmap.rect());
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace thymus
