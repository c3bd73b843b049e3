#pragma once

#include "core/io/csv/record_scanner.h"

namespace thymus {

/// Makes rows of records. Blank ones, repeated headers and the titles above those are left out.
class CsvSyntax : public RowSyntax {
public:
    struct Shape {
        Dialect dialect;
        std::size_t columns = 0;
        /// Empty columns to the left of the table.
        std::size_t margin = 0;
        /// Unnamed columns on the right, which a row may leave out.
        std::size_t optionalColumns = 0;
        /// As written, trimmed; empty if there is none.
        std::vector<std::string> header = {};
        /// It was made of a sheet or of records.
        bool hasTypedCells = false;
        /// A row may end at its last cell that is not blank.
        bool shortRowsAreWhole = false;
        /// As in `ReadOptions`.
        std::string badRows = {};
    };

    explicit CsvSyntax(Shape shape) : m_shape(std::move(shape)) {}

    const Shape& shape() const { return m_shape; }
    std::size_t columnCount() const override { return m_shape.columns; }
    std::size_t fewestBytesInRow() const override;
    bool isCommaSeparated() const override;
    bool hasTypedCells() const override { return m_shape.hasTypedCells; }
    Skim skim(std::string_view text, bool startsInCell) const override;
    void split(std::string_view text, std::size_t firstLine, RowCollector& rows) const override;

private:
    bool repeatsHeader(std::span<const std::string_view> cells) const;
    /// The record's cells are in `rows.nextRow()`.
    void accept(const RecordScanner::Record& record, RowCollector& rows) const;

    Shape m_shape;
};

} // namespace thymus
