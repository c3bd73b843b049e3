#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QSaveFile>

#include <algorithm>

#ifdef __linux__
#include <fcntl.h>
#endif

namespace thymus {
namespace {

/// A hint. The commit waits for the disk, which can do its work while the rest of a large file is being made.
void startWritingBack([[maybe_unused]] const QSaveFile& file)
{
#ifdef __linux__
    sync_file_range(file.handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

} // namespace

void writeFile(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce)
{
    QSaveFile file(QString::fromStdU16String(path.u16string()));
    const auto require = [&](bool done) {
        if (!done)
            throw Error(phrase("Cannot write %1: %2.", path.string(), file.errorString().toStdString()));
    };
    require(file.open(QIODevice::WriteOnly));
    constexpr qint64 writeBackBytes = 16 << 20;
    qint64 waiting = 0;
    produce([&](std::string_view bytes) {
        const auto size = static_cast<qint64>(bytes.size());
        require(file.write(bytes.data(), size) == size);
        waiting += size;
        if (waiting >= writeBackBytes) {
            startWritingBack(file);
            waiting = 0;
        }
    });
    // Flushed apart, so that a full disk is known before the old file is replaced.
    require(file.flush());
    require(file.commit());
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
}

FileBytes::FileBytes(const std::filesystem::path& path)
{
    auto file = std::make_shared<QFile>(path);
    if (!file->open(QIODevice::ReadOnly))
        throw Error(phrase("Cannot open %1: %2.", path.string(), file->errorString().toStdString()));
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

std::string fileHash(const std::filesystem::path& path)
{
    if (!std::filesystem::is_directory(path)) {
        // In pieces: mapping a large table would add its size to the process.
        QFile file(path);
        QCryptographicHash hash(QCryptographicHash::Sha256);
        if (!file.open(QIODevice::ReadOnly) || !hash.addData(&file))
            throw Error(phrase("Cannot open %1: %2.", path.string(), file.errorString().toStdString()));
        return hash.result().toHex().toStdString();
    }
    std::vector<std::string> entries;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (entry.is_regular_file())
            entries.push_back(entry.path().lexically_relative(path).generic_string() + ' ' + fileHash(entry.path()));
    }
    std::ranges::sort(entries);
    return textHash(joined(entries, "\n"));
}

} // namespace thymus
