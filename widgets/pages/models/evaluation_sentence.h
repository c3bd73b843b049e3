#pragma once

#include "widgets/forms/parts.h"

class QCheckBox;

namespace thymus {

class NumberBox;
class Workspace;
struct EvaluationPlan;

/// The evaluation plan as a sentence with fields in it.
class EvaluationSentence : public Card {
    Q_OBJECT

public:
    explicit EvaluationSentence(Workspace& workspace);

    void refresh();

private:
    void edit(const std::function<void(EvaluationPlan&)>& change);
    void chooseTestFile();

    Workspace& m_workspace;
    QComboBox* m_method;
    QComboBox* m_criterion;
    NumberBox* m_folds;
    NumberBox* m_percent;
    NumberBox* m_repeats;
    NumberBox* m_seed;
    QLabel* m_testFile;
    QCheckBox* m_allowMissing;
    QWidget* m_foldsPart;
    QWidget* m_splitPart;
    QWidget* m_repeatsPart;
    QWidget* m_testPart;
};

} // namespace thymus
