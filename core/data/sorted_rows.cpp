#include "core/data/sorted_rows.h"

#include "core/math/sorting.h"

#include <algorithm>

namespace thymus {

SortedRows::SortedRows(const DataView& rows, std::size_t predictor, std::optional<double> fill)
    : m_cells(rows.predictor(predictor)), m_fill(fill.value_or(missingNumber))
{
    // The column's own order pays for itself over the folds, unless few of its rows are wanted or the orders of a
    // very long table would take half as much memory again as its cells.
    constexpr std::size_t longestShared = 4'000'000;
    if (m_cells.column().size() <= std::min(longestShared, 4 * m_cells.size()) && pickFromColumnOrder(rows)) {
        if (fill)
            insertGaps(rows);
        return;
    }
    const std::span<const double> weights = rows.weights();
    Buffer<double> values(m_cells.size());
    for (RowIndex row = 0; row < values.size(); ++row)
        values[row] = weights[row] > 0 ? valueOfRow(row) : missingNumber;
    m_order = risingOrder(values);
}

/// False if the view repeats a row.
bool SortedRows::pickFromColumnOrder(const DataView& rows)
{
    // Counted from 1, so that 0 is a row outside the view.
    std::vector<RowIndex> inView(m_cells.column().size());
    const std::span<const double> weights = rows.weights();
    const bool weighted = rows.isWeighted();
    for (RowIndex row = 0; row < m_cells.size(); ++row) {
        RowIndex& slot = inView[m_cells.rows()[row]];
        if (slot != 0)
            return false;
        slot = !weighted || weights[row] > 0 ? row + 1 : 0;
    }
    m_order.resize(m_cells.size() + 1);
    std::size_t count = 0;
    for (const RowIndex row : m_cells.column().risingRows()) {
        const RowIndex slot = inView[row];
        m_order[count] = slot - 1;
        count += slot != 0 ? 1 : 0;
    }
    m_order.resize(count);
    return true;
}

void SortedRows::insertGaps(const DataView& rows)
{
    std::vector<RowIndex> gaps;
    for (RowIndex row = 0; m_order.size() < m_cells.size() && row < m_cells.size(); ++row) {
        if (std::isnan(m_cells.number(row)) && rows.weights()[row] > 0)
            gaps.push_back(row);
    }
    const auto place = std::ranges::lower_bound(m_order, m_fill, {}, [this](RowIndex row) { return valueOfRow(row); });
    m_order.insert(place, gaps.begin(), gaps.end());
}

void SortedRows::dropUnlabelled(const DataView& rows)
{
    const std::span<const Code> labels = rows.labels();
    if (std::ranges::count(labels, missingCode) > 0)
        std::erase_if(m_order, [labels](RowIndex row) { return labels[row] == missingCode; });
}

} // namespace thymus
