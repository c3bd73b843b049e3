#pragma once

#include "core/io/table_reader.h"

// More rows or more columns from a second file. Refusals name it.
namespace thymus {

struct AppendedTable {
    Dataset table;
    /// Of the second file alone.
    std::shared_ptr<const RowSource> cells;
};

/// Columns match by name. One that only one of the two has is missing in the other's rows.
AppendedTable appendFile(const Dataset& table, const std::filesystem::path& path, const ReadOptions& options,
                         Findings& findings, const RunContext& context);

struct JoinedColumns {
    /// All of the file's but the key, with a cell for each row of the table.
    std::vector<ColumnPtr> columns;
    std::size_t matchedRows = 0;
};

/// A left join. The file must have the column `key`, with no value twice.
JoinedColumns joinFile(const Column& key, const std::filesystem::path& path, const ReadOptions& options,
                       Findings& findings, const RunContext& context);
/// For a column of the file whose own name is taken.
std::string joinedName(const std::string& name, const std::filesystem::path& path);

} // namespace thymus
