#pragma once

#include "core/base/run_context.h"
#include "core/data/column.h"
#include "core/io/row_source.h"

namespace thymus {

/// The cells of some rows as their file spells them, to be taken in any order.
class GatheredCells {
public:
    /// No row is listed twice. `rowCount` is that of the source.
    GatheredCells(const RowSource& source, std::size_t rowCount, std::span<const RowIndex> rows,
                  const RunContext& context);

    /// By its place among the listed rows. The cells lie in `scratch`, padded as those of a `CellBatch` are.
    std::vector<std::string_view> at(std::size_t place, std::string& scratch) const;

private:
    struct Line {
        std::string text;
        std::vector<std::uint32_t> lengths;
    };

    std::vector<Line> m_lines;
};

} // namespace thymus
