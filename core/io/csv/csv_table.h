#pragma once

#include "core/io/opened_table.h"

namespace thymus {

struct CsvHints {
    /// Where the text starts, after any byte-order mark.
    std::size_t offset = 0;
    std::vector<std::string> expectedNames = {};
    /// Set for a sheet that was turned into lines of typed cells, each ending at its last cell.
    std::size_t sheetWidth = 0;
};

/// Finds the dialect, the header and the rows among titles, units, totals and notes.
OpenedTable openCsv(const TextBytes& text, const CsvHints& hints, const ReadOptions& options,
                    const RunContext& context);

/// Any text without many control characters.
bool isDelimitedText(const TableSource& source);
OpenedTable openDelimitedText(const TableSource& source);

} // namespace thymus
