#pragma once

#include "widgets/forms/parts.h"
#include "widgets/workspace/workspace.h"

class QSlider;

namespace thymus {

class NumberBox;

/// A threshold that is typed for one model or chosen by a rule for all, and the two costs.
class ThresholdControls : public QWidget {
    Q_OBJECT

public:
    explicit ThresholdControls(Workspace& workspace);

    void showModel(const RunPtr& run, std::size_t learner);
    /// It applies a rule, which fits the models again.
    Job& job() { return m_job; }

private:
    void chooseMethod(int index);
    void setThreshold(double threshold, bool continuous);
    void setCosts();
    void applyRule(const ThresholdRule& rule);
    /// With the rule that is being applied, if there is one.
    const DecisionSettings& shownDecisions() const;
    void display();

    Workspace& m_workspace;
    RunPtr m_run;
    std::size_t m_learner = 0;
    DecisionSettings m_pending;

    QComboBox* m_method;
    QSlider* m_slider;
    NumberBox* m_value;
    NumberBox* m_sensitivity;
    QWidget* m_sensitivityRow;
    QLabel* m_state;
    NumberBox* m_falsePositiveCost;
    NumberBox* m_falseNegativeCost;
    Job m_job;
};

} // namespace thymus
