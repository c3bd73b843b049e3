#include "widgets/pages/network/node_table_model.h"

#include "core/base/text.h"
#include "core/network/editing.h"
#include "widgets/forms/parts.h"
#include "widgets/theme/theme.h"

namespace thymus {

NodeTableModel::NodeTableModel(NetworkDocument& document) : m_document(document) {}

bool NodeTableModel::showNode(std::optional<std::size_t> node)
{
    const Network& next = m_document.network();
    if (node && node == m_node && next.nodes[*node].parents == this->node().parents &&
        next.stateCounts() == m_network->stateCounts()) {
        m_network = m_document.sharedNetwork();
        dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
        headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
        return false;
    }
    beginResetModel();
    m_network = m_document.sharedNetwork();
    m_node = node;
    endResetModel();
    return true;
}

int NodeTableModel::rowCount(const QModelIndex& parent) const
{
    return m_node && !parent.isValid() ? static_cast<int>(node().rowCount()) : 0;
}

int NodeTableModel::columnCount(const QModelIndex& parent) const
{
    return m_node && !parent.isValid() ? parentCount() + static_cast<int>(node().states.size()) : 0;
}

QVariant NodeTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    if (index.column() < parentCount()) {
        const State state = m_network->parentStates(*m_node, index.row())[index.column()];
        if (role == Qt::DisplayRole)
            return qt(m_network->nodes[node().parents[index.column()]].states[state]);
        return role == Qt::ForegroundRole ? theme().muted : QVariant();
    }
    const double chance = node().row(index.row())[index.column() - parentCount()];
    switch (role) {
    case Qt::DisplayRole:
        return QString::number(chance, chance > 0 && chance < 0.0005 ? 'e' : 'f',
                               chance > 0 && chance < 0.0005 ? 0 : 3);
    case Qt::EditRole:
        return QString::number(chance, 'g', 6);
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::BackgroundRole:
        return theme().tint(theme().accent, 0.28 * chance);
    default:
        return {};
    }
}

QVariant NodeTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount())
        return {};
    const bool ofParent = section < parentCount();
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>((ofParent ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    return ofParent ? qt(m_network->nodes[node().parents[section]].name)
                    : tr("P(%1)").arg(qt(node().states[section - parentCount()]));
}

Qt::ItemFlags NodeTableModel::flags(const QModelIndex& index) const
{
    if (!index.isValid())
        return {};
    return index.column() < parentCount() ? Qt::ItemIsEnabled
                                          : Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable;
}

bool NodeTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable) || value == data(index, role) ||
        m_network != m_document.sharedNetwork())
        return false;
    QString text = value.toString().replace(',', '.');
    const double unit = text.contains('%') ? 100 : 1;
    const double chance = parseNumber(trimmed(text.remove('%').toStdString())).value_or(-1) / unit;
    return m_document.edit(tr("Change a probability of %1").arg(qt(node().name)), [&](Network network) {
        return withProbability(std::move(network), *m_node, index.row(), index.column() - parentCount(), chance);
    });
}

} // namespace thymus
