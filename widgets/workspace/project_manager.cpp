#include "widgets/workspace/project_manager.h"

#include "core/eval/stored_rows.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

#include <algorithm>
#include <set>
#include <utility>

namespace thymus {

struct ProjectManager::KnownFile {
    std::filesystem::path path;
    std::filesystem::file_time_type written = {};
    /// The runs that this window has had. One of them that it lacks now was removed on purpose.
    std::set<std::string> runIds = {};

    /// Returns the runs that were in the file alone.
    std::vector<RunPtr> write(Project project)
    {
        std::vector<RunPtr> added;
        for (const RunPtr& run : project.runs)
            runIds.insert(run->id);
        std::error_code absent;
        if (written == std::filesystem::file_time_type() || written == std::filesystem::last_write_time(path, absent)) {
            writeProjectFile(path, project);
        } else {
            updateProjectFile(path, [&](const std::optional<Project>& stored) {
                if (stored)
                    std::ranges::copy_if(stored->runs, std::back_inserter(added),
                                         [&](const RunPtr& run) { return !runIds.contains(run->id); });
                project.runs.insert(project.runs.end(), added.begin(), added.end());
                return project;
            });
        }
        // Until the window has the added runs, each save must look for them again.
        if (added.empty())
            written = std::filesystem::last_write_time(path, absent);
        return added;
    }
};

ProjectManager::ProjectManager(Workspace& workspace, FileWriters& writers) : m_workspace(workspace), m_writers(writers)
{
    m_recoveryTimer.setSingleShot(true);
    connect(&m_recoveryTimer, &QTimer::timeout, this, &ProjectManager::writeRecoveryCopy);
    connect(&workspace, &Workspace::settingsChanged, this, [this] {
        if (!m_recoveryTimer.isActive())
            m_recoveryTimer.start(1000);
        stateChanged();
    });
    for (const auto change : {&Workspace::runsChanged, &Workspace::studyChanged}) {
        connect(&workspace, change, this, [this] {
            m_recoveryTimer.start(0);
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
    connect(&m_recovery, &RecoveryCopy::failed, this, [this](const QString& reason) {
        m_workspace.problem(tr("The recovery copy of your unsaved work could not be written. %1").arg(reason));
    });
}

bool ProjectManager::hasUnsavedWork() const
{
    Settings settings = m_workspace.settings();
    if (m_path.empty())
        settings.source.path = m_saved.settings.source.path;
    return settings != m_saved.settings || m_workspace.study() != m_saved.study ||
           !std::ranges::is_permutation(m_workspace.runs(), m_saved.runs, {}, &Run::id, &Run::id);
}

void ProjectManager::startNew()
{
    m_openJob.stop();
    m_path.clear();
    m_saved = {};
    m_expectedHash.clear();
    m_known.reset();
    m_recovery.remove();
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
    const auto known = std::make_shared<KnownFile>(KnownFile{file});
    const auto readFile = [known, recovering](const RunContext&) {
        std::error_code absent;
        known->written = std::filesystem::last_write_time(known->path, absent);
        Project project = recovering ? RecoveryCopy::read(known->path) : readProjectFile(known->path);
        for (const RunPtr& run : project.runs)
            known->runIds.insert(run->id);
        return project;
    };
    m_openJob.start(readFile, [this, known, recovering](Project project) {
        m_recovery.remove();
        if (recovering)
            m_recovery.supersede(known->path);
        m_known = recovering ? nullptr : known;
        m_path = recovering ? std::filesystem::path() : known->path;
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
    std::error_code absent;
    const bool sameFile = m_known && std::filesystem::equivalent(m_known->path, path, absent);
    const auto known = sameFile ? m_known : std::make_shared<KnownFile>(KnownFile{path});
    const auto added = std::make_shared<std::vector<RunPtr>>();
    const auto write = [known, project, added](const RunContext& context) {
        *added = known->write(project);
        for (const RunPtr& run : project.runs)
            warnOfStoredRows(run->models, context);
    };
    m_writers.start(
        known->path, write, [this, known, project, added, generation = m_generation, then = std::move(then)] {
            addRecentFile(QString::fromStdString(known->path.string()));
            if (generation != m_generation)
                return;
            m_known = known;
            m_path = known->path;
            m_saved = project;
            m_saved.runs.insert(m_saved.runs.end(), added->begin(), added->end());
            std::erase_if(*added, [this](const RunPtr& run) {
                return std::ranges::count(m_workspace.runs(), run->id, &Run::id) > 0;
            });
            if (!added->empty()) {
                m_workspace.addRuns(*added);
                m_workspace.statusMessage(
                    tr("Saved. Runs that were added to the file meanwhile are kept: %1").arg(added->size()));
            }
            writeRecoveryCopy();
            stateChanged();
            if (then)
                then();
        });
}

void ProjectManager::writeRecoveryCopy()
{
    if (hasUnsavedWork())
        m_recovery.update(m_workspace.project());
    else
        m_recovery.remove();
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
