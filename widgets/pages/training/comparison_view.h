#pragma once

#include "core/project/run.h"

#include <QWidget>

class QComboBox;

namespace thymus {

class Chart;
class TablePanel;

/// The convergence of all population searches of a run, in one chart and one table.
class ComparisonView : public QWidget {
    Q_OBJECT

public:
    ComparisonView();

    /// The run has at least one such search. `focus` picks the affinity, if they differ.
    void showRun(RunPtr run, std::size_t focus);

private:
    void draw();

    RunPtr m_run;
    std::size_t m_focus = 0;
    Chart* m_chart;
    TablePanel* m_table;
    QComboBox* m_view;
};

} // namespace thymus
