#include "widgets/workspace/project_manager.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QThreadPool>
#include <QUuid>

#include <utility>

namespace thymus {
namespace {

/// Freeing a large file would hold the UI thread, so only its name goes at once.
void discardCopy(QFile copy)
{
    if (copy.exists() && copy.rename(copy.fileName() + QUuid::createUuid().toString(QUuid::Id128)))
        QThreadPool::globalInstance()->start([name = copy.fileName()] { QFile::remove(name); });
}

} // namespace

ProjectManager::ProjectManager(Workspace& workspace, FileWriters& writers)
    : m_workspace(workspace),
      m_writers(writers),
      m_recoveryFile(applicationFolder("recovery") + '/' + QUuid::createUuid().toString(QUuid::Id128) +
                     projectExtension),
      m_recoveryLock(m_recoveryFile + ".lock")
{
    m_recoveryLock.tryLock();
    m_recoveryTimer.setSingleShot(true);
    m_recoveryTimer.setInterval(3000);
    connect(&m_recoveryTimer, &QTimer::timeout, this, &ProjectManager::writeRecoveryCopy);
    for (const auto change : {&Workspace::settingsChanged, &Workspace::runsChanged}) {
        connect(&workspace, change, this, [this] {
            if (!m_recoveryTimer.isActive())
                m_recoveryTimer.start();
            stateChanged();
        });
    }
    connect(&workspace, &Workspace::dataHashed, this, [this] {
        const std::string expected = std::exchange(m_expectedHash, {});
        if (!expected.empty() && expected != m_workspace.dataHash())
            dataChanged();
    });
    connect(&workspace, &Workspace::projectEnding, this, [this] { ++m_generation; });
    connect(&m_openJob, &Job::failed, &workspace, &Workspace::problem);
    connect(&m_recoveryJob, &Job::failed, this, [this](const QString& reason) {
        if (!std::exchange(m_recoveryFailed, true))
            m_workspace.problem(tr("No copy of your unsaved work could be kept against a crash. %1").arg(reason));
    });
}

ProjectManager::~ProjectManager()
{
    removeRecoveryCopies();
}

bool ProjectManager::hasUnsavedWork() const
{
    Settings settings = m_workspace.settings();
    if (m_path.empty())
        settings.source.path = m_saved.settings.source.path;
    return settings != m_saved.settings || m_workspace.runs() != m_saved.runs;
}

void ProjectManager::startNew()
{
    m_openJob.stop();
    m_path.clear();
    m_saved = {};
    m_expectedHash.clear();
    removeRecoveryCopies();
    m_workspace.setProject({});
}

void ProjectManager::open(const std::filesystem::path& path)
{
    read(path, false);
}

void ProjectManager::recover(const std::filesystem::path& copy)
{
    read(copy, true);
}

void ProjectManager::read(const std::filesystem::path& file, bool recovering)
{
    m_openJob.start([file](const RunContext&) { return readProjectFile(file); },
                    [this, file, recovering](Project project) {
                        removeRecoveryCopies();
                        m_path = recovering ? std::filesystem::path() : file;
                        m_recoveredFrom = recovering ? file : std::filesystem::path();
                        m_saved = recovering ? Project() : project;
                        m_expectedHash = project.dataHash;
                        const std::filesystem::path data = project.settings.source.path;
                        m_workspace.setProject(std::move(project));
                        opened();
                        if (!data.empty() && !QFileInfo(data).exists())
                            dataMoved();
                    });
}

void ProjectManager::save(const std::filesystem::path& path, std::function<void()> then)
{
    const Project project = m_workspace.project();
    m_writers.start(
        path, [path, project](const RunContext&) { writeProjectFile(path, project); },
        [this, path, project, generation = m_generation, then = std::move(then)] {
            addRecentFile(QString::fromStdString(path.string()));
            if (generation != m_generation)
                return;
            m_path = path;
            m_saved = project;
            if (!hasUnsavedWork())
                removeRecoveryCopies();
            stateChanged();
            if (then)
                then();
        });
}

void ProjectManager::writeRecoveryCopy()
{
    if (m_recoveryJob.isRunning()) {
        m_recoveryTimer.start();
        return;
    }
    if (!hasUnsavedWork()) {
        removeRecoveryCopies();
        return;
    }
    const auto write = [file = m_recoveryFile, project = m_workspace.project()](const RunContext& context) {
        QElapsedTimer clock;
        clock.start();
        writeProjectFile(file.toStdString(), project);
        try {
            context.throwIfStopped();
        } catch (...) {
            // The work was saved or given up while this copy was being written.
            QFile::remove(file);
            throw;
        }
        return clock.elapsed();
    };
    m_recoveryJob.startWrite(write, [this](qint64 milliseconds) {
        m_recoveryFailed = false;
        // A large project is copied less often, so that this takes at most a twentieth of the time.
        m_recoveryTimer.setInterval(std::max(3000, static_cast<int>(20 * milliseconds)));
        if (!m_recoveredFrom.empty())
            discardCopy(QFile(std::exchange(m_recoveredFrom, {})));
    });
}

void ProjectManager::removeRecoveryCopies()
{
    m_recoveryJob.stop();
    discardCopy(QFile(m_recoveryFile));
    if (!m_recoveredFrom.empty())
        discardCopy(QFile(std::exchange(m_recoveredFrom, {})));
}

std::filesystem::path ProjectManager::findRecoveryCopy()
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

QString applicationFolder(const QString& name)
{
    QString folder = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + '/' + name;
    QDir().mkpath(folder);
    return folder;
}

QStringList recentFiles()
{
    return QSettings().value("recentFiles").toStringList();
}

void addRecentFile(const QString& path)
{
    const QString whole = QFileInfo(path).absoluteFilePath();
    QStringList files = recentFiles();
    files.removeAll(whole);
    files.prepend(whole);
    QSettings().setValue("recentFiles", files.mid(0, 8));
}

} // namespace thymus
