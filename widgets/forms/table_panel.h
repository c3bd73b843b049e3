#pragma once

#include "core/io/output/table.h"

#include <QAbstractTableModel>
#include <QTimer>
#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;
class QTableView;

namespace thymus {

class TextTableModel : public QAbstractTableModel {
public:
    /// Answers roles other than the text and its alignment, such as colours and icons.
    using Decorator = std::function<QVariant(int row, int column, int role)>;

    using QAbstractTableModel::QAbstractTableModel;

    void setTable(Table table, Decorator decorator = {});
    const Table& table() const { return m_table; }
    /// Shown in place of the first column's cells; none for the cells themselves.
    void setShortNames(QStringList names);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Qt::Alignment alignmentOf(int column) const;

    Table m_table;
    Decorator m_decorator;
    QStringList m_shortNames;
};

/// A table with its title, its note, and buttons that copy it for Word, LaTeX, Markdown or CSV and export it.
class TablePanel : public QWidget {
    Q_OBJECT

public:
    TablePanel();

    void setTable(Table table, TextTableModel::Decorator decorator = {});
    const Table& table() const { return m_model->table(); }
    QTableView* view() const { return m_view; }
    /// Between the title and the buttons.
    QHBoxLayout* controls() const { return m_controls; }
    /// Makes the view just as tall as its rows, up to this many. Otherwise it takes the room that it is given.
    void setVisibleRows(int rows);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    int contentWidth(int column) const;
    void fitColumns();
    void shortenNames();

    TextTableModel* m_model;
    QTableView* m_view;
    QLabel* m_title;
    QLabel* m_note;
    QHBoxLayout* m_controls;
    int m_visibleRows = 0;
    QTimer m_refit;
};

/// Gives a table view the product's plain look.
void styleTableView(QTableView* view);
/// A click on the header sorts up, then down, then not at all; the context menu does so for the keyboard.
/// The caller follows the header's sort indicator.
void makeSortable(QTableView* view);
/// A dot in a colour, for a list or a table's first column.
QIcon swatchIcon(const QColor& colour);

} // namespace thymus
