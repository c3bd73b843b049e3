#pragma once

#include "core/filters/preparation.h"
#include "widgets/forms/parts.h"

namespace thymus {

class ParameterForm;

/// Edits one step of a preparation, for all columns or for one, and lists its overrides.
class StepCard : public Card {
    Q_OBJECT

public:
    explicit StepCard(const StepEntry& entry);

    /// Without a `column` it edits the step for all columns.
    void showStep(const Preparation& preparation, std::optional<std::string> column);
    void showEffect(const QString& sentence);

signals:
    void edited(const QString& description, const thymus::Preparation& preparation);

private:
    void chooseMethod(int index);
    /// No `step` removes the one that is there.
    void replace(const std::optional<std::string>& column, std::optional<Spec> step);
    void moveBy(int places);
    void removeStep();
    std::optional<Spec> stepFor(const std::optional<std::string>& column) const;
    void showMethods(const std::optional<Spec>& step);
    void listOverrides();

    const StepEntry& m_entry;
    std::vector<ParameterChoice> m_methods;
    Preparation m_preparation;
    std::optional<std::string> m_column;
    QLabel* m_title;
    QPushButton* m_up;
    QPushButton* m_down;
    QPushButton* m_remove;
    QComboBox* m_method;
    ParameterForm* m_form;
    QVBoxLayout* m_overrides;
    QLabel* m_effect;
};

} // namespace thymus
