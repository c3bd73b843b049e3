#pragma once

#include "widgets/workspace/job.h"

#include <filesystem>
#include <map>

namespace thymus {

/// The window's exports. Each file has a job of its own, so no export abandons another.
class FileWriters : public QObject {
    Q_OBJECT

public:
    using Write = std::function<void(const RunContext&)>;

    /// `then` may be empty. It runs once the file is whole.
    void start(const std::filesystem::path& path, Write write, std::function<void()> then);
    bool isBusy() const;

signals:
    void started(thymus::Job* job, const QString& activity);
    void saved(const QString& message, const QString& warnings);
    void failed(const QString& message);
    /// Well, badly or stopped. It comes before `saved` and `failed`.
    void ended();

private:
    std::map<std::filesystem::path, Job> m_jobs;
};

} // namespace thymus
