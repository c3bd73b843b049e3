#pragma once

#include "app/window/main_window.h"
#include "app/window/page_stack.h"

#include <QTemporaryDir>

namespace thymus::test {

/// The real window, shown, with ways to use it as a person would.
class WindowDriver {
public:
    WindowDriver();

    MainWindow window;
    QTemporaryDir folder;

    Workspace& workspace() { return window.workspace(); }
    /// A path in the temporary folder.
    QString file(const QString& name) const { return folder.filePath(name); }
    QString write(const QString& name, const QByteArray& bytes) const;
    QByteArray read(const QString& name) const;

    /// Each of these returns once every job has ended and the pages have refreshed.
    void settle();
    void drop(const QString& path);
    Page* showPage(const QString& id);
    void train();
    /// Clicks the visible button with this accessible name.
    void click(const QString& name, QWidget* within = nullptr);
    /// As `click`, answering the file dialog that opens with `path`.
    void clickAndChoose(const QString& name, const QString& path, QWidget* within = nullptr);
    /// Picks an entry of the visible combo box with this accessible name.
    void choose(const QString& name, const QString& entry);
    /// Triggers the menu entry with this text, without its & and its ellipsis.
    void menu(const QString& text);

    /// As `click`, but it returns while any job that it started is still running.
    void press(const QString& name, QWidget* within = nullptr);

    /// The first visible widget of the type, with this accessible name if one is given. Throws if there is none.
    template <class Widget>
    Widget* find(const QString& name = {}, QWidget* within = nullptr)
    {
        for (QWidget* child : (within ? within : &window)->findChildren<QWidget*>()) {
            // Qt's own search knows only classes with Q_OBJECT.
            auto* widget = dynamic_cast<Widget*>(child);
            if (!widget)
                continue;
            if (widget->isVisible() && (name.isEmpty() || widget->accessibleName() == name))
                return widget;
        }
        throw std::runtime_error("no visible widget named " + name.toStdString());
    }

    /// The text of every visible label.
    QString visibleText();
};

/// Runs `body` in an application with no screen, unless QT_QPA_PLATFORM names one, and with settings of its own.
int runWithApplication(int& argc, char** argv, const std::function<int()>& body);

/// Answers the next file dialog, or the next message box with the button of this text.
void answerFileDialog(const QString& path);
void answerMessageBox(const QString& buttonText);

struct CommandResult {
    int status = 0;
    QByteArray output;
    QString errors;
};

/// Runs the built program without a display.
CommandResult runThymus(const QStringList& arguments);

} // namespace thymus::test
