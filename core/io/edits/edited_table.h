#pragma once

#include "core/data/finding.h"
#include "core/io/edits/source_rows.h"
#include "core/io/read_options.h"

#include <set>

namespace thymus {

/// An edit, and what it did.
struct AppliedEdit {
    TableEdit edit;
    /// The columns that it needs and those that it writes. Both are empty unless new rows need the edit too.
    std::vector<std::string> reads = {};
    std::vector<std::string> writes = {};
    /// It writes over a column that was there before.
    bool replaces = false;
    /// Such as "12 rows removed". It may be empty.
    std::string effect = {};
    std::size_t recodedCells = 0;
    /// Of an edit that reads a file: when that was last changed, and the cells taken as missing in it.
    std::filesystem::file_time_type fileWritten = {};
    std::vector<std::string> missingMarkers = {};

    /// False if it read a file that has changed since.
    bool isCurrent() const;
};

/// A line in the list of edits: one edit, or several that merge values into the same one.
struct EditEntry {
    std::size_t first = 0;
    std::vector<AppliedEdit> edits;
    /// With the effect.
    std::string text;
};

std::vector<EditEntry> editEntries(std::span<const AppliedEdit> applied);

/// The edits that the named columns depend on. `names` becomes the columns that those start from.
std::vector<AppliedEdit> editsBehind(std::span<const AppliedEdit> edits, std::set<std::string>& names);

/// A table after its edits and before it has roles. Edits never remove or reorder columns.
struct EditedTable {
    EditedTable(Dataset columns, SourceRows rows);

    Dataset table;
    /// As they were read, appended rows included.
    std::vector<std::shared_ptr<const Attribute>> sourceAttributes;
    SourceRows sourceRows;
    /// For each row, its place in `sourceRows`. They rise.
    std::vector<RowIndex> origins;
    std::vector<AppliedEdit> applied;
    Findings findings;
    /// They are made when the class gets its role, so `table` keeps the numbers.
    std::string classCuts;

    /// Throws an `Error` that names the edit. `options` are those that the table was read with.
    void apply(const TableEdit& edit, const ReadOptions& options, const RunContext& context);
    /// Its edits are the first of these, and their files have not changed.
    bool leadsTo(std::span<const TableEdit> edits) const;
    /// `findings`, and predictors that are computed from the class or that the class is computed from.
    Findings findingsFor(const Dataset& withRoles) const;
    /// These rows of `table` as an edit names them.
    std::string namesOfRows(std::span<const RowIndex> rows, const RunContext& context) const;
};

/// Codes for missing in one column, then the edits with their effects, then the class cuts. `edited` may be null.
std::vector<std::string> describeEdits(const ReadOptions& options, const EditedTable* edited);

} // namespace thymus
