#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/open_file.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QSaveFile>
#include <QTemporaryDir>

#include <algorithm>
#include <cstdio>
#include <future>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <share.h>
#else
#include <unistd.h>
#endif

namespace thymus {
namespace {

/// A commit waits until the whole file is on the disk. This lets the disk work while a large one is being made.
class EarlySync {
public:
    explicit EarlySync(int handle) : m_handle(handle) {}

    void noteWritten(std::size_t bytes)
    {
        constexpr std::size_t worthwhile = 16 << 20;
        m_waiting += bytes;
        if (m_waiting < worthwhile ||
            (m_sync.valid() && m_sync.wait_for(std::chrono::seconds(0)) == std::future_status::timeout))
            return;
        collect();
        m_waiting = 0;
        m_sync = std::async(std::launch::async | std::launch::deferred, syncToDisk, m_handle);
    }

    /// A failure so far, if any.
    std::error_code finish()
    {
        collect();
        return m_failure;
    }

private:
    void collect()
    {
        if (const int failure = m_sync.valid() ? m_sync.get() : 0; failure != 0)
            m_failure = {failure, std::generic_category()};
    }

    static int syncToDisk([[maybe_unused]] int handle)
    {
#ifndef _WIN32
        // Some file systems cannot sync at all.
        if (fsync(handle) != 0 && errno != EINVAL)
            return errno;
#endif
        return 0;
    }

    int m_handle;
    std::size_t m_waiting = 0;
    std::future<int> m_sync;
    std::error_code m_failure;
};

/// For the end of a sentence. Windows gives its own with a full stop.
std::string causeOf(const QIODevice& file)
{
    const QString cause = file.errorString();
    return (cause.endsWith('.') ? cause.chopped(1) : cause).toStdString();
}

/// Windows lets a program, such as Excel, keep others from replacing a file that it has open.
void refuseIfHeld([[maybe_unused]] const std::filesystem::path& path)
{
#ifdef _WIN32
    constexpr unsigned sharingViolation = 32;
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent))
        return;
    if (const int handle = _wsopen(path.c_str(), _O_WRONLY, _SH_DENYNO); handle >= 0) {
        _close(handle);
    } else if (_doserrno == sharingViolation) {
        throw Error(phrase("Cannot write %1: another program has it open. Close it there, or choose another name.",
                           path.string()));
    }
#endif
}

bool qtCanSpell(const std::filesystem::path& path)
{
    return QByteArrayView(path.string()).isValidUtf8();
}

/// For a name that Qt cannot spell: the file is made elsewhere, and then replaces the old one in one step.
void writeUnderOtherName(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce)
{
    const QTemporaryDir folder;
    const std::filesystem::path made = folder.filePath("output").toStdString();
    const std::filesystem::path beside = path.string() + '.' + made.parent_path().filename().string();
    writeFile(made, produce);
    std::error_code failure;
    if (std::filesystem::copy_file(made, beside, failure))
        std::filesystem::rename(beside, path, failure);
    if (std::error_code absent; failure) {
        std::filesystem::remove(beside, absent);
        throw Error(phrase("Cannot write %1: %2.", path.string(), failure.message()));
    }
}

} // namespace

bool openForReading(QFile& file, const std::filesystem::path& path)
{
    if (std::FILE* handle = qtCanSpell(path) ? nullptr : std::fopen(path.string().c_str(), "rb"))
        return file.open(handle, QIODevice::ReadOnly, QFile::AutoCloseHandle);
    file.setFileName(path);
    return file.open(QIODevice::ReadOnly);
}

void writeFile(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce)
{
    if (!qtCanSpell(path)) {
        writeUnderOtherName(path, produce);
        return;
    }
    // A pipe or a device is written to. Replacing it would leave its reader waiting.
    std::error_code absent;
    QFile stream(path);
    QSaveFile replacement(stream.fileName());
    const bool replaces = !std::filesystem::is_other(path, absent);
    QFileDevice& file = replaces ? static_cast<QFileDevice&>(replacement) : stream;
    const auto refusal = [&](const std::string& cause) {
        return Error(phrase("Cannot write %1: %2.", path.string(), cause));
    };
    const auto require = [&](bool done) {
        if (done)
            return;
        refuseIfHeld(path);
        throw refusal(causeOf(file));
    };
    require(file.open(QIODevice::WriteOnly));
    EarlySync sync(file.handle());
    produce([&](std::string_view bytes) {
        require(file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
        sync.noteWritten(bytes.size());
    });
    // Flushed apart, so that a full disk is known before the old file is replaced.
    require(file.flush());
    if (const std::error_code failure = sync.finish())
        throw refusal(failure.message());
    require(!replaces || replacement.commit());
}

void writeFile(const std::filesystem::path& path, std::string_view bytes)
{
    writeFile(path, [bytes](const ByteSink& sink) { sink(bytes); });
}

void checkOutputPath(const std::filesystem::path& output, const std::filesystem::path& input,
                     const std::vector<std::string>& extensions)
{
    if (output.empty())
        return;
    if (!extensions.empty() && std::ranges::count(extensions, extensionOf(output)) == 0)
        throw UsageError(phrase("%1 must end in one of: %2.", output.string(), joined(extensions)));
    std::error_code absent;
    if (std::filesystem::equivalent(output, input, absent))
        throw UsageError(
            phrase("%1 is an input, and writing to it would lose it. Choose another name.", output.string()));
    if (output.has_parent_path() && !std::filesystem::is_directory(output.parent_path(), absent))
        throw Error(phrase("Cannot write %1: there is no folder %2.", output.string(), output.parent_path().string()));
    refuseIfHeld(output);
}

FileBytes::FileBytes(const std::filesystem::path& path)
{
    auto file = std::make_shared<QFile>();
    if (!openForReading(*file, path))
        throw Error(phrase("Cannot open %1: %2.", path.string(), causeOf(*file)));
    if (const uchar* mapped = file->size() > 0 ? file->map(0, file->size()) : nullptr) {
        m_bytes = {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(file->size())};
        m_owner = std::move(file);
        return;
    }
    // A pipe cannot be mapped.
    auto bytes = std::make_shared<QByteArray>(file->readAll());
    m_bytes = {bytes->constData(), static_cast<std::size_t>(bytes->size())};
    m_owner = std::move(bytes);
}

std::string extensionOf(const std::filesystem::path& path)
{
    return looseName(path.extension().string());
}

std::string textHash(std::string_view bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().toStdString();
}

std::string fileHash(const std::filesystem::path& path, const RunContext& context)
{
    if (!std::filesystem::is_directory(path)) {
        // In pieces: mapping a large table would add its size to the process.
        QFile file;
        QCryptographicHash hash(QCryptographicHash::Sha256);
        for (openForReading(file, path); file.error() == QFile::NoError && !file.atEnd();) {
            context.throwIfStopped();
            hash.addData(file.read(1 << 20));
        }
        if (file.error() != QFile::NoError)
            throw Error(phrase("Cannot open %1: %2.", path.string(), causeOf(file)));
        return hash.result().toHex().toStdString();
    }
    std::vector<std::string> entries;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (entry.is_regular_file())
            entries.push_back(entry.path().lexically_relative(path).generic_string() + ' ' +
                              fileHash(entry.path(), context));
    }
    std::ranges::sort(entries);
    return textHash(joined(entries, "\n"));
}

} // namespace thymus
