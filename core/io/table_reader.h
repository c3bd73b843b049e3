#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/data/finding.h"
#include "core/data/schema.h"
#include "core/io/row_source.h"
#include "core/io/table_format.h"

#include <filesystem>

namespace thymus {

struct EditedTable;

struct LoadedTable {
    /// It has no class if no column can be one.
    Dataset dataset;
    /// The file's rows and columns as they were written: leading zeros, identifiers, dates.
    std::shared_ptr<const RowSource> cells;
    TableFormat format = {};
    /// What was guessed or left out. Each is also a warning in the reader's context.
    Findings findings = {};

    struct Unassigned;
    /// For `rereadTable`.
    std::shared_ptr<const Unassigned> unassigned = {};
    /// Null if the options have no edits.
    std::shared_ptr<const EditedTable> edited = {};
};

/// Reads a file or folder in any format of `formats.h`, guessing what the options leave open. Every refusal names the
/// file.
LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context);

/// For a change of options: opens the file again only if more than roles and edits have changed.
LoadedTable rereadTable(const LoadedTable& previous, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context);

/// Without edits or roles. Columns with the name of one in `like` are read as that one was.
LoadedTable readTableColumns(const std::filesystem::path& path, const ReadOptions& options,
                             const std::vector<const Attribute*>& like, const RunContext& context);

// These take what `readTable` or `rereadTable` gave.

/// After the edits and before the roles, so a numeric class is still numeric.
const Dataset& columnsOf(const LoadedTable& table);
/// Never null.
std::shared_ptr<const EditedTable> editsOf(const LoadedTable& table);
/// What options for reading call the column. None if an edit has made it or changed its values.
std::optional<std::string> nameInFile(const LoadedTable& table, std::size_t column);
/// One of its files has changed since it was read.
bool isOutdated(const LoadedTable& table);

/// The earliest time if there is no such file.
std::filesystem::file_time_type writeTimeOf(const std::filesystem::path& path);

} // namespace thymus
