#pragma once

#include "core/io/table_format.h"
#include "core/project/run.h"

#include <QWidget>

#include <functional>
#include <optional>

class QMenu;
class QPushButton;

namespace thymus {

/// A row of chips that show how the file was read. Each opens a menu that overrides it.
class ReadChips : public QWidget {
    Q_OBJECT

public:
    using Change = std::function<void(ReadOptions&)>;
    using Edit = std::function<void(const QString& description, const Change& change)>;

    explicit ReadChips(Edit edit);
    /// `format` is null for a file that was refused. It gets chips too, since another setting may open it.
    void showSource(DataSource source, const TableFormat* format);

private:
    struct Choice {
        std::string value;
        QString text;
    };
    using Choices = std::vector<Choice>;

    void refresh();
    void setOption(const QString& description, const std::string& key, const std::string& value);
    /// Returns its menu, emptied. Chips are kept between refreshes, and with them the focus.
    QMenu* showChip(const QString& name, const QString& value, bool overridden);
    QMenu* showChoiceChip(const QString& name, const std::string& key, const Choices& choices);
    void addChoices(QMenu* menu, const std::string& key, const Choices& choices);
    void addPrompt(QMenu* menu, const QString& question, const std::string& key);
    /// For the sheets of a workbook or the files of an archive.
    void showPartChip(const QString& name, const std::string& key, const std::vector<std::string>& parts);
    void showTextChips();
    void showHeaderChip();
    void showMissingChip();
    void showMoreChip();

    Edit m_edit;
    DataSource m_source;
    std::optional<TableFormat> m_format;
    ReadOptions m_detected;
    std::map<QString, QPushButton*> m_chips;
    std::vector<QPushButton*> m_shown;
};

/// Returns whether the columns may now have other names, in which case it drops the options that name columns.
bool changeReading(ReadOptions& options, const ReadChips::Change& change);

} // namespace thymus
