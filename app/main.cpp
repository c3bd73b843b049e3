#include "app/commands/command.h"
#include "app/window/language.h"
#include "app/window/main_window.h"
#include "core/base/text.h"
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
    thymus::applyTheme(QSettings().value("darkTheme").toBool());

    int status = 0;
    {
        thymus::MainWindow window;
        window.show();
        if (argc > 1)
            window.openPath(QApplication::arguments().at(1));
        status = QApplication::exec();
    }
    thymus::awaitAbandonedJobs();
    return status;
}

} // namespace

int main(int argc, char** argv)
{
    // A word that is neither a command nor a file is a mistyped command, which the command line explains.
    const bool opensFile = argc == 2 && !thymus::namesCommand(argv[1]) &&
                           (QFileInfo::exists(argv[1]) || !QFileInfo(argv[1]).suffix().isEmpty());
    return argc == 1 || opensFile ? runWindow(argc, argv) : thymus::runCommandLine(argc, argv);
}
