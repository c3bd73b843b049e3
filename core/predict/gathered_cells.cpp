#include "core/predict/gathered_cells.h"

#include "core/base/parallel.h"
#include "core/io/edits/column_edits.h"
#include "core/io/text/byte_scan.h"

#include <algorithm>
#include <numeric>

namespace thymus {

GatheredCells::GatheredCells(const RowSource& source, std::size_t rowCount, std::span<const RowIndex> rows,
                             const RunContext& context)
    : m_lines(rows.size())
{
    std::vector<RowIndex> places(rowCount, noRow);
    for (RowIndex place = 0; place < rows.size(); ++place)
        places[rows[place]] = place;
    const auto gather = [&](const CellBatch& batch) {
        context.throwIfStopped();
        for (std::size_t index = 0; index < batch.rowCount; ++index) {
            const RowIndex place = places.at(batch.firstRow + index);
            if (place == noRow)
                continue;
            Line& line = m_lines[place];
            const std::span<const std::string_view> cells = batch.row(index);
            line.lengths.resize(cells.size());
            std::ranges::transform(cells, line.lengths.begin(),
                                   [](std::string_view cell) { return static_cast<std::uint32_t>(cell.size()); });
            line.text.reserve(std::accumulate(line.lengths.begin(), line.lengths.end(), cells.size()));
            // With commas between them, `appendCsvCells` copies many cells at once.
            for (const std::string_view cell : cells)
                line.text.append(cell) += ',';
        }
    };
    parallelFor(source.partCount(), [&](std::size_t part) { source.visit(part, gather); });
}

std::vector<std::string_view> GatheredCells::at(std::size_t place, std::string& scratch) const
{
    std::vector<std::string_view> cells;
    cells.reserve(m_lines[place].lengths.size());
    scratch.assign(m_lines[place].text.size() + textPadding, '\0');
    std::ranges::copy(m_lines[place].text, scratch.begin());
    std::string_view rest = scratch;
    for (const std::uint32_t length : m_lines[place].lengths) {
        cells.push_back(rest.substr(0, length));
        rest.remove_prefix(length + 1);
    }
    return cells;
}

} // namespace thymus
