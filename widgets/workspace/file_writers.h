#pragma once

#include "widgets/workspace/job.h"

#include <filesystem>
#include <map>

namespace thymus {

/// Writes the window's exports and projects, with a job for each file.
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
    void ended();

private:
    std::map<std::filesystem::path, Job> m_jobs;
};

} // namespace thymus
