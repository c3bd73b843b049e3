#pragma once

#include "core/eval/plan.h"
#include "widgets/forms/parts.h"

namespace thymus {

/// The evaluation plan as a sentence with fields in it.
class EvaluationSentence : public Card {
    Q_OBJECT

public:
    /// A study offers only the methods that can be repeated, and is ranked afterwards.
    enum class Use { Run, Study };

    EvaluationSentence(Use use, std::function<void(const EvaluationPlan&)> edited);

    void showPlan(const EvaluationPlan& plan);

private:
    QWidget* makeField(const ParameterInfo& parameter);
    void chooseTestFile(const std::string& method);

    EvaluationPlan m_plan;
    std::function<void(const EvaluationPlan&)> m_edited;
    QComboBox* m_method;
    /// Each brings a field up to date with the plan.
    std::vector<std::function<void()>> m_displays;
};

} // namespace thymus
