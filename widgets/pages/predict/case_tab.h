#pragma once

#include "core/predict/single_case.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/job.h"

class QGridLayout;
class QLineEdit;

namespace thymus {

class ScoredTextPanel;
class TablePanel;

/// Answers for one case as it is typed or pasted. A field that is left empty is unknown.
class CaseTab : public QWidget {
    Q_OBJECT

public:
    CaseTab();

    /// Values stay in the columns that the new model has too.
    void setModel(const TrainedModel& model, const Mapping& mapping);
    void paste();
    void clear() { showValues({}); }

private:
    void makeFields();
    QLineEdit* addField(const Attribute& column, bool onlyText);
    void showValues(CaseValues values);
    void answer();
    void showSentence(const QString& sentence, const QString& remarks);

    std::optional<TrainedModel> m_model;
    Mapping m_mapping;
    std::vector<std::shared_ptr<const Attribute>> m_columns;
    CaseValues m_values;

    /// For the first of `m_columns`.
    std::vector<QLineEdit*> m_fields;
    QGridLayout* m_form;
    QLabel* m_answer;
    QLabel* m_remarks;
    ScoredTextPanel* m_words;
    TablePanel* m_reasons;
    Job m_job;
};

} // namespace thymus
