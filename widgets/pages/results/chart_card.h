#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

class QTabBar;

namespace thymus {

class Chart;
struct ResultChart;

/// The charts of a run: the first few as tabs, and the others in a menu that fills the last tab.
class ChartCard : public Card {
    Q_OBJECT

public:
    explicit ChartCard(Workspace& workspace);

    void showModel(const RunPtr& run, std::size_t learner);
    Job& drawingJob() { return m_drawingJob; }
    Job& learningCurveJob() { return m_learningCurveJob; }

private:
    const ResultChart& currentChart() const;
    void chooseFromMenu(int chart);
    bool lacksLearningCurve() const;
    void calculateLearningCurve();
    void draw();

    Workspace& m_workspace;
    RunPtr m_run;
    std::size_t m_learner = 0;
    QTabBar* m_tabs;
    Chart* m_chart;
    QPushButton* m_calculate;
    Job m_drawingJob;
    Job m_learningCurveJob;
};

} // namespace thymus
