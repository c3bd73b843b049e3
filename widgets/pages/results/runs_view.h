#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

class QListWidget;
class QListWidgetItem;

namespace thymus {

class Chart;
class TablePanel;

/// All runs, to name, remove and tick, with one table and one chart of the ticked ones.
class RunsView : public QWidget {
    Q_OBJECT

public:
    explicit RunsView(Workspace& workspace);

    void refresh();

private:
    QWidget* makeListCard();
    void takeEdit(const QListWidgetItem* item);
    void tickAll();
    void removeSelected();
    void showComparison();

    Workspace& m_workspace;
    /// Those in the list, with the names shown.
    std::vector<RunPtr> m_runs;
    QStringList m_names;
    QListWidget* m_list;
    TablePanel* m_table;
    Chart* m_chart;
    QComboBox* m_score;
    QLabel* m_invitation;
    Job m_job;
};

} // namespace thymus
