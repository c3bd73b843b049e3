#pragma once

#include "widgets/pages/page.h"

class QCheckBox;
class QLineEdit;

namespace thymus {

class EvaluationSentence;
class ParameterForm;

/// One learner with its settings. A click selects it, and arrow keys go on to its neighbours.
class ModelCard : public QFrame {
    Q_OBJECT

public:
    explicit ModelCard(const Spec& spec);

    void showChoice(const ModelChoice& choice, bool selected);
    QCheckBox* tick() const { return m_tick; }

signals:
    void selected();
    void ticked(bool on);
    /// 1 for the next card, -1 for the one before.
    void stepped(int direction);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QCheckBox* m_tick;
    QLabel* m_settings;
};

class ModelsPage : public Page {
    Q_OBJECT

public:
    explicit ModelsPage(Workspace& workspace);

private:
    void refresh() override;
    void addSetButtons();
    QWidget* makeInspector();
    void rebuildCards();
    void stepFrom(const ModelCard* card, int direction);
    void showInspector();
    void changeSpec(const Spec& spec);
    void startRenaming();
    void finishRenaming();
    void compareValues();
    void duplicate();
    void remove();

    QVBoxLayout* m_gallery;
    /// In the order of the settings' models.
    std::vector<ModelCard*> m_cards;
    std::vector<std::string> m_cardIds;
    std::size_t m_selected = 0;

    /// Each with a set that it stands for.
    std::vector<std::pair<QPushButton*, std::vector<Spec>>> m_setButtons;

    QLabel* m_name;
    QLineEdit* m_nameField;
    QWidget* m_tuningNote;
    QLabel* m_summary;
    QLabel* m_citation;
    QLabel* m_specText;
    ParameterForm* m_form;
    QPushButton* m_duplicate;
    QPushButton* m_remove;
    EvaluationSentence* m_evaluation;
};

} // namespace thymus
