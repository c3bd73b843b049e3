#include "widgets/theme/language.h"

#include "widgets/theme/own_files.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

#include <clocale>
#include <memory>

namespace thymus {
namespace {

bool installTranslation(const QString& name, const QString& folder)
{
    auto translator = std::make_unique<QTranslator>(qApp);
    return translator->load(QLocale(), name, "_", folder) && QApplication::installTranslator(translator.release());
}

} // namespace

void keepDecimalPointsInFiles()
{
    std::setlocale(LC_NUMERIC, "C");
}

void installTranslations()
{
    installTranslation("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    const QString own = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    const bool translated = installTranslation("thymus", own + "/thymus/translations") ||
                            installTranslation("thymus", installedFolder() + "/translations");
    // Qt's Arabic or Hebrew alone would mirror an English window.
    if (!translated)
        QApplication::setLayoutDirection(Qt::LeftToRight);
}

} // namespace thymus
