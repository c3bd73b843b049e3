#pragma once

#include "core/data/data_view.h"

#include <optional>

namespace thymus {

/// The rows that have a weight and a value in one numeric predictor, by rising value. Valid while the view lives.
class SortedRows {
public:
    /// Missing cells count as `fill` if there is one.
    SortedRows(const DataView& rows, std::size_t predictor, std::optional<double> fill = {});

    void dropUnlabelled(const DataView& rows);

    std::size_t size() const { return m_order.size(); }
    /// In the view.
    RowIndex row(std::size_t place) const { return m_order[place]; }
    double value(std::size_t place) const { return valueOfRow(m_order[place]); }

private:
    double valueOfRow(RowIndex row) const { return std::isnan(m_cells.number(row)) ? m_fill : m_cells.number(row); }
    bool pickFromColumnOrder(const DataView& rows);
    void insertGaps(const DataView& rows);

    ColumnView m_cells;
    double m_fill;
    Buffer<RowIndex> m_order;
};

} // namespace thymus
