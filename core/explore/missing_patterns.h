#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"
#include "core/io/output/table.h"

namespace thymus {

/// Rows sorted by which of their cells are missing.
struct MissingPatterns {
    struct Gappy {
        ColumnPtr column;
        std::size_t missing = 0;
    };

    std::size_t rowCount = 0;
    /// Those with a missing cell, whatever their role; the most gaps first.
    std::vector<Gappy> columns = {};
    /// The rows of each of the most common patterns, which come first.
    std::vector<std::vector<RowIndex>> patterns = {};
    std::size_t otherPatterns = 0;

    static MissingPatterns of(const Dataset& dataset, const RunContext& context);
    bool isMissing(std::size_t pattern, std::size_t column) const
    {
        return columns[column].column->isMissing(patterns[pattern].front());
    }
    Table table() const;
};

} // namespace thymus
