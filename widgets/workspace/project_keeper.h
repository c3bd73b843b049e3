#pragma once

#include "widgets/workspace/workspace.h"

#include <QLockFile>

namespace thymus {

/// Ties a workspace to its project file, and keeps a copy of unsaved work for recovery after a crash.
class ProjectKeeper : public QObject {
    Q_OBJECT

public:
    explicit ProjectKeeper(Workspace& workspace);
    ~ProjectKeeper() override;

    /// Empty until the project is saved.
    const std::filesystem::path& path() const { return m_path; }
    /// Opening a table is not yet work.
    bool hasUnsavedWork() const;

    void startNew();
    void open(const std::filesystem::path& path);
    /// So that a project that is still being read does not replace what the user has opened since.
    void stopOpening();
    void save(const std::filesystem::path& path, std::function<void()> then = {});
    Job& job() { return m_job; }

    /// The newest copy left by a window that did not close in order; empty if there is none.
    static std::filesystem::path abandonedCopy();
    void recover(const std::filesystem::path& copy);
    void writeRecoveryCopy();

signals:
    void stateChanged();
    void opened();
    void dataMoved();
    void dataChanged();

private:
    void read(const std::filesystem::path& file, bool recovering);
    void removeRecoveryCopies();

    Workspace& m_workspace;
    std::filesystem::path m_path;
    Project m_saved;
    /// The hash that the data had in the project just opened, until the data has been compared with it.
    std::string m_expectedHash;
    Job m_job;
    /// What `m_job` last began.
    bool m_opening = false;

    QString m_recoveryFile;
    QLockFile m_recoveryLock;
    std::filesystem::path m_recoveredFrom;
    QTimer m_recoveryTimer;
    Job m_recoveryJob;
    /// So that a full disk is reported once.
    bool m_recoveryFailed = false;
};

/// A folder of the user's application data, made if need be.
QString applicationFolder(const QString& name);

QStringList recentFiles();
void rememberFile(const QString& path);

} // namespace thymus
