#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QCryptographicHash>
#include <QFile>
#include <QSaveFile>

namespace thymus {

void writeFile(const std::filesystem::path& path, const std::function<void(const ByteSink&)>& produce)
{
    QSaveFile file(QString::fromStdU16String(path.u16string()));
    const auto require = [&](bool done) {
        if (!done)
            throw Error(phrase("Cannot write %1: %2.", path.string(), file.errorString().toStdString()));
    };
    require(file.open(QIODevice::WriteOnly));
    produce([&](std::string_view bytes) {
        const auto size = static_cast<qint64>(bytes.size());
        require(file.write(bytes.data(), size) == size);
    });
    // Flushed apart, so that a full disk is known before the old file is replaced.
    require(file.flush());
    require(file.commit());
}

void writeFile(const std::filesystem::path& path, std::string_view bytes)
{
    writeFile(path, [bytes](const ByteSink& sink) { sink(bytes); });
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
    return textHash(FileBytes(path).view());
}

} // namespace thymus
