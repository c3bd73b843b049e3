#pragma once

#include "core/study/study_plan.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace thymus {

class EvaluationSentence;
class ParameterForm;
struct DataSource;

/// Edits a study's plan: its data sets, its learners and their settings, and the folds.
class StudySetup : public QWidget {
    Q_OBJECT

public:
    StudySetup();

    /// `ticked` are the learners chosen on the Models page, which are offered as a preset.
    void showPlan(const StudyPlan& plan, const std::vector<Spec>& ticked);
    void askForFolder();
    /// It becomes the only data set, read and prepared in the same way.
    void useTable(const DataSource& source, const Preparation& preparation);
    void addPaths(const std::vector<std::filesystem::path>& paths);

signals:
    void edited(const thymus::StudyPlan& plan, const QString& description);
    void refused(const QString& message);

private:
    QWidget* makeDatasetsCard();
    QWidget* makeLearnersCard();
    QWidget* makeSettingsCard();
    void showLearner();
    void sweepLearner();
    std::vector<StudyPreset> presets() const;
    /// Announces the changed plan, or the reason why it cannot be changed so.
    void change(const QString& description, const std::function<void(StudyPlan&)>& action);

    StudyPlan m_plan;
    std::vector<Spec> m_ticked;

    QListWidget* m_datasets = nullptr;
    QLineEdit* m_className = nullptr;
    QLineEdit* m_ignored = nullptr;
    QComboBox* m_preset = nullptr;
    QListWidget* m_learners = nullptr;
    QLabel* m_learnerName = nullptr;
    ParameterForm* m_form = nullptr;
    QComboBox* m_sweptKey = nullptr;
    QLineEdit* m_sweptValues = nullptr;
    QPushButton* m_sweep = nullptr;
    QLabel* m_preparation = nullptr;
    EvaluationSentence* m_evaluation;
};

} // namespace thymus
