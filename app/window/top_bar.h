#pragma once

#include "widgets/forms/parts.h"

namespace thymus {

class Workspace;

/// The file, what to predict, and the button that trains.
class TopBar : public QFrame {
    Q_OBJECT

public:
    explicit TopBar(Workspace& workspace);

    void trainOrStop();

private:
    void showTable();
    void showTraining();

    Workspace& m_workspace;
    QLabel* m_file;
    QLabel* m_size;
    QLabel* m_classLabel = nullptr;
    QLabel* m_guessLabel = nullptr;
    QPushButton* m_confirm = nullptr;
    QWidget* m_choices;
    QComboBox* m_class;
    QComboBox* m_positive;
    QPushButton* m_train;
};

} // namespace thymus
