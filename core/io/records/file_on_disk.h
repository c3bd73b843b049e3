#pragma once

#include "core/io/opened_table.h"

namespace thymus {

/// For a library that opens files by name: the source's own file, or else a temporary copy of its bytes.
class FileOnDisk {
public:
    explicit FileOnDisk(const TableSource& source);
    const std::filesystem::path& path() const { return m_path; }

private:
    std::shared_ptr<void> m_folder;
    std::filesystem::path m_path;
};

} // namespace thymus
