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

signals:
    void edited(const thymus::Preparation& preparation);

private:
    void chooseMethod(int index);
    /// No `step` removes the one that is there.
    void replace(const std::optional<std::string>& column, std::optional<Spec> step);
    std::optional<Spec> stepFor(const std::optional<std::string>& column) const;
    void listOverrides();

    const StepEntry& m_entry;
    std::vector<ParameterChoice> m_methods;
    Preparation m_preparation;
    std::optional<std::string> m_column;
    QComboBox* m_method;
    ParameterForm* m_form;
    QVBoxLayout* m_overrides;
};

} // namespace thymus
