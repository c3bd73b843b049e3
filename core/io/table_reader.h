#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/data/finding.h"
#include "core/data/schema.h"
#include "core/io/row_source.h"
#include "core/io/table_format.h"

#include <filesystem>

namespace thymus {

struct LoadedTable {
    /// It has no class if no column can be one.
    Dataset dataset;
    /// The dataset's rows and columns as they were written: leading zeros, identifiers, dates.
    std::shared_ptr<const RowSource> cells;
    TableFormat format = {};
    /// What was guessed or left out. Each is also a warning in the reader's context.
    Findings findings = {};

    struct Unassigned;
    /// For `rereadTable`.
    std::shared_ptr<const Unassigned> unassigned = {};
};

/// Reads a file or folder in any format of `formats.h`, guessing what the options leave open. Every refusal names the
/// file.
LoadedTable readTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context);

/// For a change of options: opens the file again only if more than roles and the class have changed.
LoadedTable rereadTable(const LoadedTable& previous, const std::filesystem::path& path, const ReadOptions& options,
                        const RunContext& context);

} // namespace thymus
