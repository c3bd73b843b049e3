#pragma once

#include "widgets/pages/page.h"

class QTabBar;

namespace thymus {

class Chart;
class ErrorsPanel;
class TablePanel;
class VerdictCard;

class ResultsPage : public Page {
    Q_OBJECT

public:
    explicit ResultsPage(Workspace& workspace);

private:
    void refresh() override;
    void addHeaderActions();
    QWidget* makeChartCard();
    void showRun();
    void showRunChoices();
    void showChart();
    void saveModel();

    RunPtr m_run;
    /// A place among the run's results.
    std::size_t m_learner = 0;

    QComboBox* m_runChoice;
    VerdictCard* m_verdict;
    TablePanel* m_leaderboard;
    ErrorsPanel* m_errors;
    QTabBar* m_tabs;
    Chart* m_chart;
    Job m_chartJob;
};

} // namespace thymus
