#pragma once

#include "core/project/run.h"
#include "widgets/forms/parts.h"

namespace thymus {

class TablePanel;
class Workspace;

/// A run's verdict and doubts, with its tests and another choice of folds each one click away.
class VerdictCard : public Card {
    Q_OBJECT

public:
    explicit VerdictCard(Workspace& workspace);

    void showRun(const RunPtr& run);

private:
    void showTests(bool shown);
    void trainWithPlainFolds(bool plain);

    Workspace& m_workspace;
    RunPtr m_run;
    QLabel* m_headline;
    QLabel* m_details;
    QLabel* m_thresholdNote;
    QLabel* m_warnings;
    TablePanel* m_tests;
    QPushButton* m_showTests;
    QPushButton* m_hideTests;
    QPushButton* m_plainFolds;
    QPushButton* m_automaticFolds;
};

} // namespace thymus
