#include "app/commands/drawing_support.h"

#include "widgets/theme/language.h"
#include "widgets/theme/own_files.h"

#include <QApplication>

namespace thymus {

std::shared_ptr<void> enableDrawing()
{
    if (qApp)
        return {};
    // Qt's remarks on a missing desktop would mix with the command's own warnings.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
        if (type == QtFatalMsg)
            std::fprintf(stderr, "%s\n", qPrintable(text));
    });
#ifndef Q_OS_WIN
    // Windows always has a desktop, and only that knows the system's fonts.
    qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
    // A desktop's theme plug-in would look for the display.
    QApplication::setDesktopSettingsAware(false);
    qunsetenv("QT_QPA_PLATFORMTHEME");
    static char name[] = "thymus";
    static char* arguments[] = {name, nullptr};
    static int count = 1;
    auto application = std::make_shared<QApplication>(count, arguments);
    keepDecimalPointsInFiles();
    loadOwnFonts();
    return application;
}

} // namespace thymus
