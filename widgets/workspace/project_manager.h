#pragma once

#include "widgets/workspace/file_writers.h"
#include "widgets/workspace/recovery.h"
#include "widgets/workspace/workspace.h"

namespace thymus {

/// Ties a workspace to its project file, and keeps a copy of unsaved work for recovery after a crash.
class ProjectManager : public QObject {
    Q_OBJECT

public:
    ProjectManager(Workspace& workspace, FileWriters& writers);

    /// Empty until the project is saved.
    const std::filesystem::path& path() const { return m_path; }
    /// Opening a table is not yet work.
    bool hasUnsavedWork() const;

    void startNew();
    void open(const std::filesystem::path& path);
    /// Runs that another window or a command has added to the project's file meanwhile are kept, and join this window.
    void save(const std::filesystem::path& path, std::function<void()> then = {});
    Job& openJob() { return m_openJob; }

    void recover(const std::filesystem::path& copy);
    void writeRecoveryCopy();

signals:
    void stateChanged();
    void opened();
    void dataMoved();
    void dataChanged();

private:
    void read(const std::filesystem::path& file, bool recovering);

    Workspace& m_workspace;
    FileWriters& m_writers;
    std::filesystem::path m_path;
    Project m_saved;
    /// What this window knows of its file, shared with the writes in turn.
    struct KnownFile;
    std::shared_ptr<KnownFile> m_known;
    /// The hash that the data had in the project just opened, until the data has been compared with it.
    std::string m_expectedHash;
    Job m_openJob;
    /// Counts the projects of this window, so that a late save of one does not give its path to the next.
    int m_generation = 0;

    RecoveryCopy m_recovery;
    QTimer m_recoveryTimer;
};

/// A folder of the user's application data, made if need be.
QString applicationFolder(const QString& name);

QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace thymus
