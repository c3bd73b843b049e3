#pragma once

#include "core/eval/trained_model.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/job.h"

class QLineEdit;

namespace thymus {

class ScoredTextPanel;

/// Answers for a text as it is typed. It is hidden unless the model has a text column.
class TypedTextCard : public Card {
    Q_OBJECT

public:
    TypedTextCard();

    void setModel(const std::optional<TrainedModel>& model);

private:
    void makeFields(const QStringList& columns);
    void answer();

    std::optional<TrainedModel> m_model;
    QStringList m_columns;
    std::vector<QLineEdit*> m_fields;
    QVBoxLayout* m_fieldLayout;
    QLabel* m_answer;
    ScoredTextPanel* m_words;
    Job m_job;
};

} // namespace thymus
