#include "app/commands/command.h"
#include "app/win32/console.h"
#include "app/window/main_window.h"
#include "core/base/text.h"
#include "widgets/theme/language.h"
#include "widgets/theme/own_files.h"
#include "widgets/theme/theme.h"

#include <QApplication>
#include <QFileInfo>
#include <QSettings>

#include <algorithm>
#include <array>
#include <iostream>

namespace {

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
#else
    return true;
#endif
}

/// A word that is neither a command nor a file is a mistyped command, which the command line explains.
bool namesFile(const QString& word)
{
    // Building the commands fixes some shared texts before they can be translated, so it is the last resort.
    return !QFileInfo(word).suffix().isEmpty() ||
           (QFileInfo::exists(word) && (word.contains('/') || !thymus::namesCommand(word.toStdString())));
}

int runWindow(int argc, char** argv)
{
    if (!hasDisplay()) {
        std::cerr << thymus::phrase("There is no display for the window. See thymus --help for the commands.") << '\n';
        return 1;
    }
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("thymus");
    QApplication::setApplicationName("thymus");
    QApplication::setDesktopFileName("thymus");
    thymus::keepDecimalPointsInFiles();
    thymus::installTranslations();
    thymus::loadOwnFonts();
    thymus::applyTheme(QSettings().value("darkTheme").toBool());

    int status = 0;
    {
        thymus::MainWindow window;
        window.show();
        if (argc > 1)
            window.openPath(QApplication::arguments().at(1));
        status = QApplication::exec();
    }
    thymus::waitForJobs();
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc == 1 || (argc == 2 && namesFile(argv[1])))
        return runWindow(argc, argv);
#ifdef Q_OS_WIN
    thymus::useCallersConsole();
#endif
    return thymus::runCommandLine(argc, argv);
}
