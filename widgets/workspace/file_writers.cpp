#include "widgets/workspace/file_writers.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {

void FileWriters::start(const std::filesystem::path& path, Write write, std::function<void()> then)
{
    const auto [entry, isNew] = m_jobs.try_emplace(path);
    Job& job = entry->second;
    if (isNew) {
        connect(&job, &Job::failed, this, &FileWriters::failed);
        connect(&job, &Job::ended, this, &FileWriters::ended);
        connect(&job, &Job::started, this, [this, &job, path] {
            started(&job, tr("Writing %1").arg(QString::fromStdString(path.filename().string())));
        });
    }
    const auto work = [write = std::move(write)](const RunContext& context) {
        write(context);
        return QString::fromStdString(joined(context.warnings(), " "));
    };
    job.startWrite(work, [this, path, then = std::move(then)](const QString& warnings) {
        saved(tr("Saved %1").arg(QString::fromStdString(path.string())), warnings);
        if (then)
            then();
    });
}

bool FileWriters::isBusy() const
{
    return std::ranges::any_of(m_jobs, [](const auto& entry) { return entry.second.isRunning(); });
}

} // namespace thymus
