#pragma once

#include "widgets/workspace/job.h"

#include <QLockFile>

#include <atomic>
#include <filesystem>

namespace thymus {

struct Project;

/// A window's copy of unsaved work, for use after a crash. It is a project file without runs, and beside it a folder
/// with a project file for each run. A run is written once, so the copy keeps up however large the project grows.
class RecoveryCopy : public QObject {
    Q_OBJECT

public:
    RecoveryCopy();
    ~RecoveryCopy() override;

    void update(Project project);
    void remove();
    /// The copy that this window's work was recovered from. It goes once this one is written or removed.
    void supersede(const std::filesystem::path& copy) { m_superseded = copy; }

    /// The newest copy left by a window that did not close in order; empty if there is none.
    static std::filesystem::path findAbandoned();
    static Project read(const std::filesystem::path& copy);
    static void discard(const std::filesystem::path& copy);

signals:
    /// Once, until a copy has been written again.
    void failed(const QString& reason);

private:
    std::filesystem::path m_file;
    QLockFile m_lock;
    std::filesystem::path m_superseded;
    Job m_job;
    /// Counts `update` and `remove`. A write that is no longer the latest gives up.
    std::shared_ptr<std::atomic<int>> m_latest = std::make_shared<std::atomic<int>>();
    bool m_failing = false;
};

} // namespace thymus
