#pragma once

#include "core/project/subgroups.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

namespace thymus {

class TablePanel;

/// One model's diagnostic scores, its DeLong tests, and its scores by subgroup and by fold.
class DetailTables : public QWidget {
    Q_OBJECT

public:
    explicit DetailTables(Workspace& workspace);

    void showModel(const RunPtr& run, std::size_t learner);

private:
    void showScores();
    void showSubgroups();
    void showSubgroupProblem(const QString& text);

    Workspace& m_workspace;
    RunPtr m_run;
    std::size_t m_learner = 0;
    /// The settings have changed since the running jobs began.
    bool m_outdated = false;
    /// Of the run, so that a change of threshold reads no file.
    std::shared_ptr<const Subgroups> m_groups;

    TablePanel* m_diagnostics;
    TablePanel* m_deLong;
    TablePanel* m_subgroups;
    TablePanel* m_folds;
    QComboBox* m_diagnosticsScope;
    QComboBox* m_foldsScope;
    QComboBox* m_column;
    QLabel* m_subgroupProblem;
    Job m_scoresJob;
    Job m_deLongJob;
    Job m_subgroupsJob;
};

} // namespace thymus
