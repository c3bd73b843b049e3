#include "widgets/pages/data/columns_model.h"

#include "core/base/text.h"
#include "core/math/information.h"
#include "widgets/forms/parts.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

void paintSmallHistogram(QPainter& painter, const QRectF& area, const ClassHistogram& histogram,
                         std::span<const Ink> inks)
{
    const std::vector<double> totals = rowTotals(histogram.counts);
    if (totals.empty())
        return;
    const double tallest = std::ranges::max(totals);
    const double step = std::min(area.width() / static_cast<double>(totals.size()), 28.0);
    const double gap = histogram.edges.empty() ? 3 : 1;
    for (std::size_t bar = 0; bar < totals.size(); ++bar) {
        const double left = std::round(area.left() + step * static_cast<double>(bar));
        const double right = std::round(area.left() + step * static_cast<double>(bar + 1)) - gap;
        // A bar that has any rows stays visible.
        const double height = std::max(1.0, area.height() * totals[bar] / tallest);
        double bottom = area.bottom();
        for (std::size_t colour = 0; colour < inks.size() && totals[bar] > 0; ++colour) {
            const double part = height * histogram.counts(bar, colour) / totals[bar];
            painter.fillRect(QRectF(left, bottom - part, std::max(1.0, right - left), part), inks[colour].in(theme()));
            bottom -= part;
        }
    }
}

Qt::Alignment fieldAlignment(int field)
{
    return Qt::AlignVCenter | (field >= ColumnsModel::Missing ? Qt::AlignRight : Qt::AlignLeft);
}

} // namespace

void ColumnsModel::setTable(const Dataset& dataset, ProfilePtr profile)
{
    const bool sameColumns =
        std::ranges::equal(dataset.columns(), m_dataset.columns(), {}, &Column::name, &Column::name);
    if (!sameColumns)
        beginResetModel();
    m_dataset = dataset;
    m_profile = std::move(profile);
    if (!sameColumns)
        endResetModel();
    else if (rowCount() > 0)
        dataChanged(index(0, 0), index(rowCount() - 1, FieldCount - 1));
}

const TableProfile* ColumnsModel::profileOf(std::size_t column) const
{
    const bool covered = m_profile && column < m_profile->dataset.columnCount() &&
                         &m_profile->dataset.column(column) == &m_dataset.column(column);
    return covered ? m_profile.get() : nullptr;
}

int ColumnsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_dataset.columnCount());
}

int ColumnsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : FieldCount;
}

std::optional<double> ColumnsModel::figureOf(std::size_t column, int field) const
{
    const TableProfile* profile = profileOf(column);
    if (profile == nullptr)
        return std::nullopt;
    if (field == Missing)
        return static_cast<double>(profile->summary.columns[column].missing);
    if (field == Distinct)
        return static_cast<double>(profile->orders[column].distinct);
    const ClassLink& link = profile->summary.links[column];
    return field == Relevance && link.rows > 0 ? std::optional(link.relevance) : std::nullopt;
}

QString ColumnsModel::textOf(std::size_t column, int field) const
{
    if (field == Name)
        return qt(m_dataset.column(column).name());
    if (field == Type)
        return columnTypeName(m_dataset.column(column).attribute().type);
    if (field == Part)
        return columnRoleName(m_dataset.role(column));
    if (const Attribute& attribute = m_dataset.column(column).attribute();
        field == Distribution && attribute.type == ColumnType::Text)
        return attribute.labels.empty() ? QString() : qt(quotedBriefly(attribute.labels[0])).simplified();
    const std::optional<double> figure = figureOf(column, field);
    if (!figure)
        return {};
    return field == Relevance ? QString::number(*figure, 'f', 3) : countLabel(static_cast<std::size_t>(*figure));
}

QVariant ColumnsModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto column = static_cast<std::size_t>(index.row());
    const int field = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return textOf(column, field);
    case Qt::ToolTipRole:
        return field == Name ? plainToolTip(textOf(column, field)) : QVariant();
    case Qt::CheckStateRole:
        return field != Name ? QVariant() : m_dataset.role(column) == Role::Ignored ? Qt::Unchecked : Qt::Checked;
    case Qt::TextAlignmentRole:
        return static_cast<int>(fieldAlignment(field));
    case Qt::ForegroundRole:
        if (m_dataset.role(column) == Role::Ignored || (field == Missing && figureOf(column, field) == 0.0))
            return theme().muted;
        return m_dataset.role(column) == Role::Class && field == Part ? theme().accent : QVariant();
    case Qt::FontRole:
        return m_dataset.role(column) == Role::Class && field <= Part ? themeFont(13, QFont::Medium) : QVariant();
    case sortRole:
        if (field == Distribution)
            return index.row();
        return field >= Missing ? QVariant(figureOf(column, field).value_or(-1)) : textOf(column, field).toCaseFolded();
    case columnRole:
        return index.row();
    default:
        return {};
    }
}

QVariant ColumnsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical)
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(fieldAlignment(section));
    if (role == Qt::ToolTipRole && section == Relevance)
        return tr("The share of the uncertainty about the class that this column removes alone, from 0 to 1.");
    if (role != Qt::DisplayRole)
        return {};
    return QStringList{tr("Use column"), tr("Type"),     tr("Role"),     tr("Distribution"),
                       tr("Missing"),    tr("Distinct"), tr("Relevance")}
        .value(section);
}

Qt::ItemFlags ColumnsModel::flags(const QModelIndex& index) const
{
    const bool tickable = index.isValid() && index.column() == Name;
    return QAbstractTableModel::flags(index) | (tickable ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool ColumnsModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole || !index.isValid())
        return false;
    useToggled(index.row(), value.toInt() == Qt::Checked);
    return true;
}

void ColumnsDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QStyledItemDelegate::paint(painter, option, index);
    const std::size_t column = index.data(ColumnsModel::columnRole).toUInt();
    const TableProfile* profile = m_model.profileOf(column);
    painter->save();
    painter->setOpacity(m_model.dataset().role(column) == Role::Ignored ? 0.35 : 1);
    if (index.column() == ColumnsModel::Type || index.column() == ColumnsModel::Part) {
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver))
            themedIcon("chevron-down")
                .paint(painter, QRect(option.rect.right() - 15, option.rect.center().y() - 4, 10, 10));
    } else if (profile != nullptr && index.column() == ColumnsModel::Distribution) {
        if (m_model.dataset().column(column).attribute().type != ColumnType::Text)
            paintSmallHistogram(*painter, option.rect.adjusted(4, 5, -8, -5), profile->histograms[column],
                                profile->inks);
    } else if (profile != nullptr && index.column() == ColumnsModel::Relevance &&
               profile->summary.links[column].rows > 0) {
        const int textWidth = option.fontMetrics.horizontalAdvance("0.000") + 12;
        QRectF bar(option.rect.left() + 16, option.rect.center().y() - 1, option.rect.width() - 16 - textWidth, 5);
        painter->fillRect(bar, theme().border);
        bar.setWidth(bar.width() * profile->summary.links[column].relevance);
        painter->fillRect(bar, theme().accent);
    }
    painter->restore();
}

} // namespace thymus
