#pragma once

#include "widgets/pages/network/network_document.h"

#include <QAbstractTableModel>

namespace thymus {

/// One node's probabilities, editable: a column for each parent, and then one for each of its own states.
class NodeTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit NodeTableModel(NetworkDocument& document);

    /// Returns whether the table's shape changed.
    bool showNode(std::optional<std::size_t> node);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Takes 0.25, 0,25 or 25%. The rest of the row makes up 1.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

private:
    const NetworkNode& node() const { return m_network->nodes[*m_node]; }
    int parentCount() const { return static_cast<int>(node().parents.size()); }

    NetworkDocument& m_document;
    std::shared_ptr<const Network> m_network;
    std::optional<std::size_t> m_node;
};

} // namespace thymus
