#pragma once

#include "core/io/columns/column_reader.h"

namespace thymus {

/// What reading a table's cells has shown, gathered over one or more stretches of its rows.
class ReadingReport {
public:
    /// In the order of the file.
    void add(const TypedTable& typed, const std::shared_ptr<const TextRows>& rows);
    /// Adds to the table's format and findings. Columns that are not `wanted` get no findings. Throws `Error` if
    /// there were no rows, for cells that contradict an ARFF header, and for a type that none of them fits.
    void finish(const TablePlan& plan, const std::vector<bool>& wanted, OpenedTable& table) const;

    struct ColumnReport : TypedColumn {
        /// Those among which the first stray is.
        std::shared_ptr<const TextRows> rows = {};
        bool hasValue = false;

        /// Slow: it reads part of the file again.
        std::size_t strayLine() const { return rows->lineOfRow(strays.firstRow); }
    };

private:
    std::vector<ColumnReport> m_columns;
    LineNotes m_notes;
    std::size_t m_rowCount = 0;
};

} // namespace thymus
