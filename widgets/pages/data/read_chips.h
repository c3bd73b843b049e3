#pragma once

#include "core/io/table_format.h"

#include <QWidget>

class QMenu;
class QPushButton;

namespace thymus {

class Workspace;

/// A row of chips that show how the file was read. Each opens a menu that overrides it.
class ReadChips : public QWidget {
    Q_OBJECT

public:
    explicit ReadChips(Workspace& workspace);

    /// Also for a file that was refused, since another setting may open it.
    void refresh();

private:
    struct Choice {
        std::string value;
        QString text;
    };
    using Choices = std::vector<Choice>;

    /// Returns its menu, emptied. Chips are kept between refreshes, and with them the focus.
    QMenu* showChip(const QString& name, const QString& value, bool overridden);
    QMenu* showChoiceChip(const QString& name, const std::string& key, const Choices& choices);
    void addChoices(QMenu* menu, const std::string& key, const Choices& choices);
    void addPrompt(QMenu* menu, const QString& question, const std::string& key);
    void showTextChips();
    void showHeaderChip();
    void showMissingChip();
    void showMoreChip();

    Workspace& m_workspace;
    ReadOptions m_detected;
    std::map<QString, QPushButton*> m_chips;
    std::vector<QPushButton*> m_shown;
};

/// Sets a read option as a step that can be undone. Where the columns may get other names, settings that name
/// columns are dropped.
void editReadOption(Workspace& workspace, const QString& description, const std::string& key, const std::string& value);

} // namespace thymus
