#include "widgets/forms/file_dialogs.h"

#include "core/io/formats.h"
#include "widgets/forms/parts.h"
#include "widgets/workspace/file_writers.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QSettings>

#include <algorithm>

namespace thymus {
namespace {

QString extensionOfFilter(const QString& filter)
{
    return QRegularExpression(R"(\*\.([\w-]+))").match(filter).captured(1);
}

std::filesystem::path runFileDialog(QFileDialog& dialog)
{
    if (dialog.exec() != QDialog::Accepted)
        return {};
    const QString path = dialog.selectedFiles().constFirst();
    startDialogsBeside(path);
    return pathOf(path);
}

QString lastFolder()
{
    return QSettings().value("lastFolder").toString();
}

Announcer* announcerOf(QWidget* widget)
{
    for (; widget; widget = widget->parentWidget()) {
        if (auto* announcer = dynamic_cast<Announcer*>(widget))
            return announcer;
    }
    return nullptr;
}

} // namespace

void startDialogsBeside(const QString& path)
{
    QSettings().setValue("lastFolder", QFileInfo(path).absolutePath());
}

std::filesystem::path askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                                  const QStringList& filters)
{
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    // The dialog adds the extension itself, so that it asks before replacing the file that is really written.
    dialog.setDefaultSuffix(extensionOfFilter(filters.first()));
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&dialog](const QString& filter) { dialog.setDefaultSuffix(extensionOfFilter(filter)); });
    dialog.selectFile(fileNameFrom(suggestedName) + '.' + dialog.defaultSuffix());

    std::filesystem::path path = runFileDialog(dialog);
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (path.empty() || std::ranges::count(filters, suffix, extensionOfFilter) > 0)
        return path;
    announceProblem(
        parent, QObject::tr("Nothing was saved, because the name must fit one of these: %1.").arg(filters.join(", ")));
    return {};
}

std::filesystem::path askOpenPath(QWidget* parent, const QString& title, const QStringList& filters)
{
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(QFileDialog::ExistingFile);
    dialog.setNameFilters(filters + QStringList{QObject::tr("All files (*)")});
    return runFileDialog(dialog);
}

std::filesystem::path askFolder(QWidget* parent, const QString& title)
{
    QFileDialog dialog(parent, title, lastFolder());
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return runFileDialog(dialog);
}

QString fileNameFrom(const QString& text)
{
    const QRegularExpression gaps(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption);
    return text.left(70).split(gaps, Qt::SkipEmptyParts).join('-');
}

QStringList tableFilters()
{
    return {QObject::tr("Tables (%1)").arg(qt(tableFilePatterns()))};
}

void announce(QWidget* origin, const QString& text)
{
    if (Announcer* announcer = announcerOf(origin))
        announcer->showStatus(text);
}

void announceProblem(QWidget* origin, const QString& text)
{
    if (Announcer* announcer = announcerOf(origin))
        announcer->showProblem(text);
}

void announceFailures(QWidget* origin, const Job& job)
{
    QObject::connect(&job, &Job::failed, origin, [origin](const QString& text) { announceProblem(origin, text); });
}

void saveInBackground(QWidget* origin, const std::filesystem::path& path, std::function<void(const RunContext&)> write,
                      std::function<void()> then)
{
    if (Announcer* announcer = announcerOf(origin); announcer && !path.empty())
        announcer->fileWriters().start(path, std::move(write), std::move(then));
}

} // namespace thymus
