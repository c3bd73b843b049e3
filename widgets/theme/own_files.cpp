#include "widgets/theme/own_files.h"

#include <QCoreApplication>
#include <QDir>
#include <QFontDatabase>

namespace thymus {

QString installedFolder()
{
#ifdef Q_OS_WIN
    return QCoreApplication::applicationDirPath();
#else
    return QCoreApplication::applicationDirPath() + "/../share/thymus";
#endif
}

void loadOwnFonts()
{
    for (const QFileInfo& font : QDir(installedFolder() + "/fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(font.absoluteFilePath());
}

} // namespace thymus
