#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/io/row_source.h"

namespace thymus {

/// The rows of a table's file and of appended files, numbered from 1 in that order. An edit names a row as NUMBER or
/// as NUMBER@CHECKSUM, where the checksum is of its cells as they are written. That finds the row again if it has
/// moved.
class SourceRows {
public:
    void add(std::shared_ptr<const RowSource> cells, std::size_t rowCount);
    std::size_t size() const { return m_size; }

    /// With checksums, and commas between the rows.
    std::string namesOf(std::span<const RowIndex> rows, const RunContext& context) const;
    /// Throws `Error` if a row is gone, has changed, or has moved among equal rows.
    std::vector<RowIndex> find(const std::string& names, const RunContext& context) const;

private:
    struct File;

    std::vector<std::uint64_t> checksums(const RunContext& context) const;

    std::vector<std::shared_ptr<File>> m_files;
    std::size_t m_size = 0;
};

/// A table's cells as text, for output that no longer matches the rows of a file.
std::shared_ptr<const RowSource> cellsOfDataset(Dataset table);

} // namespace thymus
