#include "widgets/workspace/recovery.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "widgets/workspace/project_manager.h"

#include <QDir>
#include <QThreadPool>
#include <QUuid>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

QDir runFolderOf(const std::filesystem::path& copy)
{
    return {QFileInfo(copy).filePath() + ".runs"};
}

void writeRecoveryFiles(const std::filesystem::path& file, const Project& project, const RunContext& context)
{
    QDir folder = runFolderOf(file);
    folder.mkpath(".");
    writeProjectFile(file, {project.settings, project.dataHash, {}, project.study});
    QStringList unwanted = folder.entryList(QDir::Files);
    // The latest first, since the earlier ones may be in a saved project too.
    for (auto run = project.runs.rbegin(); run != project.runs.rend(); ++run) {
        context.throwIfStopped();
        const std::string name = textHash((*run)->id) + projectExtension;
        if (!unwanted.removeOne(QString::fromStdString(name)))
            writeProjectFile(folder.filesystemPath() / name, {{}, {}, {*run}});
    }
    for (const QString& name : unwanted)
        folder.remove(name);
    context.throwIfStopped();
}

} // namespace

RecoveryCopy::RecoveryCopy()
    : m_file(QDir(applicationFolder("recovery")).filesystemPath() /
             (QUuid::createUuid().toString(QUuid::Id128).toStdString() + projectExtension)),
      m_lock(QFileInfo(m_file).filePath() + ".lock")
{
    m_lock.tryLock();
    connect(&m_job, &Job::failed, this, [this](const QString& reason) {
        if (!std::exchange(m_failing, true))
            failed(reason);
    });
}

RecoveryCopy::~RecoveryCopy()
{
    remove();
}

void RecoveryCopy::update(Project project)
{
    const auto write = [file = m_file, project = std::move(project), latest = m_latest,
                        number = ++*m_latest](const RunContext& context) {
        if (*latest != number)
            throw Stopped();
        try {
            writeRecoveryFiles(file, project, context);
        } catch (const Stopped&) {
            // The work was saved or given up while this copy was being written.
            discard(file);
            throw;
        }
    };
    m_job.startWrite(write, [this] {
        m_failing = false;
        discard(std::exchange(m_superseded, {}));
    });
}

void RecoveryCopy::remove()
{
    ++*m_latest;
    m_job.stop();
    discard(m_file);
    discard(std::exchange(m_superseded, {}));
}

std::filesystem::path RecoveryCopy::findAbandoned()
{
    const QDir folder(applicationFolder("recovery"));
    for (const QFileInfo& copy : folder.entryInfoList({QString('*') + projectExtension}, QDir::Files, QDir::Time)) {
        // The lock can be taken only if the window that holds it is gone.
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (lock.tryLock())
            return copy.filesystemFilePath();
    }
    return {};
}

Project RecoveryCopy::read(const std::filesystem::path& copy)
{
    Project project = readProjectFile(copy);
    for (const QFileInfo& file :
         runFolderOf(copy).entryInfoList({QString('*') + projectExtension}, QDir::Files, QDir::Time | QDir::Reversed))
        std::ranges::copy(readProjectFile(file.filesystemFilePath()).runs, std::back_inserter(project.runs));
    std::ranges::stable_sort(project.runs, {}, &Run::finishedAt);
    return project;
}

void RecoveryCopy::discard(const std::filesystem::path& copy)
{
    if (copy.empty())
        return;
    // Freeing large files would hold the UI thread, so only their names go at once.
    const QString runs = runFolderOf(copy).path();
    const QString trash = runs + QUuid::createUuid().toString(QUuid::Id128);
    QFile::remove(copy);
    if (QDir().rename(runs, trash))
        QThreadPool::globalInstance()->start([trash] { QDir(trash).removeRecursively(); });
}

} // namespace thymus
