#include "core/io/records/file_on_disk.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QTemporaryDir>

namespace thymus {

FileOnDisk::FileOnDisk(const TableSource& source) : m_path(source.path)
{
    std::error_code absent;
    if (std::filesystem::is_regular_file(m_path, absent))
        return;
    const auto folder = std::make_shared<QTemporaryDir>();
    if (!folder->isValid())
        throw Error(phrase("Cannot make a temporary file: %1.", folder->errorString().toStdString()));
    m_folder = folder;
    m_path = folder->filePath("table").toStdString();
    Buffer<char> scratch;
    writeFile(m_path, source.bytes.read(0, source.bytes.size(), scratch));
}

} // namespace thymus
