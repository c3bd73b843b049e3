#pragma once

#include <QStringList>

#include <filesystem>
#include <functional>

class QWidget;

// Each dialog starts in the folder last used, and returns an empty path if it is cancelled.
namespace thymus {

class FileWriters;
class Job;
class RunContext;

void startDialogsBeside(const QString& path);

/// `filters` are such as "PNG image (*.png)". The path always ends in an extension of one of them.
std::filesystem::path askSavePath(QWidget* parent, const QString& title, const QString& suggestedName,
                                  const QStringList& filters);
std::filesystem::path askOpenPath(QWidget* parent, const QString& title, const QStringList& filters);
std::filesystem::path askFolder(QWidget* parent, const QString& title);

/// The filters for a table to read.
QStringList tableFilters();

/// Tells the window that holds `origin`, which shows it in its status bar or in a banner.
void announce(QWidget* origin, const QString& text);
void announceProblem(QWidget* origin, const QString& text);

/// Unless the path is empty, runs `write` as a job of the window, which announces the saved file or the refusal and
/// does not close before it ends. `write` must hold its inputs by value.
void saveInBackground(QWidget* origin, const std::filesystem::path& path, std::function<void(const RunContext&)> write,
                      std::function<void()> then = {});
/// Announces the job's failures from `origin`.
void announceFailures(QWidget* origin, const Job& job);

/// The text's letters and digits, joined by hyphens.
QString fileNameFrom(const QString& text);

/// What a window implements to hear `announce`.
class Announcer {
public:
    virtual ~Announcer() = default;
    virtual void showStatus(const QString& text) = 0;
    virtual void showProblem(const QString& text) = 0;
    virtual FileWriters& fileWriters() = 0;
};

} // namespace thymus
