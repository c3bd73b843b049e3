#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

namespace thymus {

class TablePanel;
class TextView;
class ThresholdControls;

/// One model's confusion matrix, tied to a threshold and two costs. A click on a cell lists its rows.
class ErrorsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ErrorsPanel(Workspace& workspace);

    void showModel(const RunPtr& run, std::size_t learner);
    Job& thresholdJob();

private:
    void showConfusion(const Confusion& confusion);
    void exportPredictions();
    void listRows(bool reveal);
    void revealRows();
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
    ThresholdControls* m_threshold;
    QLabel* m_outcome;
    Job m_countJob;
    Job m_rowsJob;
};

} // namespace thymus
