#pragma once

#include "widgets/pages/page.h"

namespace thymus {

class ChartCard;
class DetailTables;
class ErrorsPanel;
class RunsView;
class TablePanel;
class VerdictCard;

class ResultsPage : public Page {
    Q_OBJECT

public:
    explicit ResultsPage(Workspace& workspace);

private:
    void refresh() override;
    void addHeaderActions();
    QWidget* makeOneRunView();
    void showRunsView(bool shown);
    void showLeaderboard();
    void saveModel();

    RunPtr m_run;
    /// A place among the run's results.
    std::size_t m_learner = 0;

    QComboBox* m_runChoice;
    QPushButton* m_showRuns;
    QPushButton* m_hideRuns;
    QWidget* m_oneRunActions;
    VerdictCard* m_verdict;
    TablePanel* m_leaderboard;
    ErrorsPanel* m_errors;
    DetailTables* m_details;
    ChartCard* m_charts;
    QWidget* m_oneRun;
    /// Made when it is first shown.
    RunsView* m_runs = nullptr;
    Job m_leaderboardJob;
};

} // namespace thymus
