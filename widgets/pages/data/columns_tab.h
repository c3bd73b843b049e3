#pragma once

#include "widgets/pages/data/columns_model.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;
class QSortFilterProxyModel;
class QTableView;

namespace thymus {

class EditQueue;
class Workspace;

/// The list of columns. A change of type or role applies to all that are selected.
class ColumnsTab : public QWidget {
    Q_OBJECT

public:
    explicit ColumnsTab(EditQueue& edits);

    void setTable(const Dataset& dataset, const ProfilePtr& profile);

signals:
    void columnChosen(std::size_t column);

private:
    void setUpView();
    void makeMenus();
    std::vector<std::size_t> selectedColumns() const;
    void showSelection();
    void setRole(const std::vector<std::size_t>& columns, Role role);
    /// None goes back to the guess.
    void setType(std::optional<ColumnType> type);

    Workspace& m_workspace;
    ColumnsModel* m_model;
    QSortFilterProxyModel* m_sorted;
    QTableView* m_view;
    QLabel* m_selection;
    QPushButton* m_type;
    QPushButton* m_role;
};

} // namespace thymus
