#pragma once

#include "core/data/row_query.h"
#include "widgets/workspace/job.h"

#include <QAbstractTableModel>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace thymus {

class EditQueue;

/// A table's cells, made into text only as they come into view.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Without `rows`, all of them in the file's order.
    void setRows(const Dataset& dataset, std::optional<std::vector<RowIndex>> rows);
    RowIndex rowAt(int place) const { return m_rows ? (*m_rows)[place] : static_cast<RowIndex>(place); }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// Changes nothing itself.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    /// The same rows with the cells that the user edits. Until it is called, no cell can be edited.
    void setEditable(Dataset cells) { m_editable = std::move(cells); }

signals:
    void cellEdited(thymus::RowIndex row, std::size_t column, const QString& text);

private:
    QString cellText(const QModelIndex& index) const;

    Dataset m_dataset;
    Dataset m_editable;
    std::optional<std::vector<RowIndex>> m_rows;
    /// For each column: the decimals that a sample of its numbers needs, so that they line up.
    mutable std::vector<int> m_decimals;
};

/// The rows, sorted and filtered off the UI thread.
class RowsTab : public QWidget {
    Q_OBJECT

public:
    explicit RowsTab(EditQueue& edits);

    /// `editable` has the same cells before the class became nominal.
    void setTable(const Dataset& dataset, const Dataset& editable);
    Job& job() { return m_job; }

signals:
    void columnChosen(std::size_t column);

private:
    QWidget* makeExcludeButton(EditQueue& edits);
    void runQuery();
    void showRows(std::optional<std::vector<RowIndex>> rows);
    void fitColumns();
    void copySelection();

    Dataset m_dataset;
    Dataset m_editable;
    RowsModel* m_model;
    QTableView* m_view;
    QLineEdit* m_filter;
    QComboBox* m_filterColumn;
    QLabel* m_count;
    Job m_job;
};

} // namespace thymus
