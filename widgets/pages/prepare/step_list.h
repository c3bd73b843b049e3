#pragma once

#include "core/filters/preparation.h"
#include "widgets/forms/parts.h"

#include <set>

class QMenu;
class QTabBar;

namespace thymus {

class StepCard;

/// The steps as cards in the order that they run, for all columns or for one, and a menu that adds a step.
class StepList : public QWidget {
    Q_OBJECT

public:
    StepList();

    /// `column` is the one that may get steps of its own.
    void showSteps(const Preparation& preparation, const Dataset& dataset, std::size_t column);
    /// By the step's id.
    void showEffects(const std::map<std::string, std::string>& effects);

signals:
    void edited(const QString& description, const thymus::Preparation& preparation);

private:
    void refill();
    void addStep(const StepEntry& entry);
    std::optional<std::string> chosenColumn() const;

    Preparation m_preparation;
    std::shared_ptr<const Attribute> m_column;
    /// Those that can change some predictor of the table.
    std::set<const StepEntry*> m_useful;
    QTabBar* m_scope;
    QLabel* m_none;
    QVBoxLayout* m_list;
    QPushButton* m_add;
    QMenu* m_menu;
    std::map<const StepEntry*, StepCard*> m_cards;
};

} // namespace thymus
