#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace thymus {

/// Consecutive rows as the file spells them, in UTF-8, without quotation marks. Cells may be padded.
struct CellBatch {
    /// The first row's number in the table, from 0.
    std::size_t firstRow = 0;
    std::size_t rowCount = 0;
    std::size_t columnCount = 0;
    /// Row after row. They live until the visitor returns.
    std::span<const std::string_view> cells;
    /// For each row, its line in the file and its weight.
    std::span<const std::size_t> lines = {};
    std::span<const double> weights = {};

    std::span<const std::string_view> row(std::size_t index) const
    {
        return cells.subspan(index * columnCount, columnCount);
    }
};

/// A file's rows, in parts of about a megabyte that can be visited in parallel.
class RowSource {
public:
    using Visitor = std::function<void(const CellBatch&)>;

    virtual ~RowSource() = default;

    virtual std::size_t partCount() const = 0;
    /// Hands over the part's rows in order. Throws `Error`.
    virtual void visit(std::size_t part, const Visitor& visitor) const = 0;
    /// Where each row's line is already just what `appendCsvCells` would make of its cells, less the last comma, hands
    /// over the lines without splitting them. False if they are not.
    using LineVisitor = std::function<void(std::size_t row, std::string_view line)>;
    virtual bool visitBareLines(std::size_t /*part*/, const LineVisitor& /*visitor*/) const { return false; }
};

} // namespace thymus
