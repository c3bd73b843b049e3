#pragma once

#include "widgets/pages/data/table_profile.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace thymus {

/// A row for each of the table's columns.
class ColumnsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Field { Name, Type, Part, Distribution, Missing, Distinct, Relevance, FieldCount };
    static constexpr int sortRole = Qt::UserRole;
    /// The column's index in the table.
    static constexpr int columnRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    /// The profile may be null, or an earlier one: it counts for the columns that it shares with the table.
    void setTable(const Dataset& dataset, ProfilePtr profile);
    const Dataset& dataset() const { return m_dataset; }
    /// Null until it covers the column.
    const TableProfile* profileOf(std::size_t column) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void useToggled(std::size_t column, bool used);

private:
    std::optional<double> figureOf(std::size_t column, int field) const;
    QString textOf(std::size_t column, int field) const;

    Dataset m_dataset;
    ProfilePtr m_profile;
};

/// Paints the small histograms, the bars of relevance, and the arrows of cells that open a menu.
class ColumnsDelegate : public QStyledItemDelegate {
public:
    ColumnsDelegate(const ColumnsModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const ColumnsModel& m_model;
};

} // namespace thymus
