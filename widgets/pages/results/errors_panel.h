#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

class QSlider;

namespace thymus {

class NumberBox;
class TablePanel;
class TextView;

/// One model's confusion matrix, tied to a threshold and two costs. A click on a cell lists its rows.
class ErrorsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ErrorsPanel(Workspace& workspace);

    void showModel(const RunPtr& run, std::size_t learner);

private:
    QLayout* makeDecisionControls();
    void setThreshold(std::optional<double> threshold, bool continuous);
    void setCosts();
    void showConfusion(const Confusion& confusion, const Decision& decision);
    void exportPredictions();
    void listRows();
    /// In full, for a row of the list.
    void showTextsOf(int row);

    Workspace& m_workspace;
    RunPtr m_run;
    std::size_t m_learner = 0;
    /// The true and the predicted class whose rows are listed.
    std::optional<std::pair<Code, Code>> m_cell;

    TablePanel* m_matrix;
    TablePanel* m_rows;
    TextView* m_text;
    TablePanel* m_classes;
    TablePanel* m_diagnostics;
    QSlider* m_slider;
    QLabel* m_thresholdText;
    QPushButton* m_reset;
    NumberBox* m_falsePositiveCost;
    NumberBox* m_falseNegativeCost;
    QLabel* m_outcome;
    Job m_countJob;
    Job m_rowsJob;
};

} // namespace thymus
