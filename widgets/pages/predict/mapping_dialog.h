#pragma once

#include "core/eval/trained_model.h"
#include "core/predict/column_matching.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QGridLayout;

namespace thymus {

/// Asks which of a file's columns and labels stand for those of the model, where their names differ.
class MappingDialog : public QDialog {
    Q_OBJECT

public:
    /// `matches` is null for a file that was refused. Its labels are then not known.
    MappingDialog(QWidget* parent, const TrainedModel& model, const std::vector<std::string>& fileColumns,
                  const ColumnMatches* matches, const MatchOptions& options);

    const Mapping& mapping() const { return m_mapping; }
    bool allowsMissingColumns() const;

private:
    void addColumns(const TrainedModel& model, const std::vector<std::string>& fileColumns);
    void addLabels(const Attribute& attribute, const ColumnMatch& match);
    void addHeading(const QString& left, const QString& right);
    /// The first entry is `none`, for which `chosen` gets nothing.
    void addChoice(const QString& name, const QString& none, const std::vector<std::string>& choices,
                   const std::string& current, const std::function<void(std::optional<std::string>)>& chosen);

    Mapping m_mapping;
    QGridLayout* m_form;
    QCheckBox* m_allowMissing;
    int m_choices = 0;
};

} // namespace thymus
