#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"
#include "core/relevance/distance_kernel.h"

namespace thymus {

/// The nearest so far; of rows equally near, the earlier.
class NearestRows {
public:
    explicit NearestRows(std::size_t count) : m_found(count, {std::numeric_limits<float>::infinity(), 0}) {}

    void offer(std::span<const float> distances, std::size_t firstRow);
    /// Distances and rows, the nearest first.
    std::span<const std::pair<float, RowIndex>> found() const;

private:
    std::vector<std::pair<float, RowIndex>> m_found;
};

/// The rows among which neighbours are sought, sorted by class. The distance is a sum over the predictors: numbers
/// are scaled by their range, labels differ by 0 or 1, and missing cells count as the mean or mode.
class NeighbourPool {
public:
    NeighbourPool(DataView sorted, const RunContext& context);

    const DataView& rows() const { return m_rows; }
    /// For each of up to `distanceProbes` probes in turn, the nearest other rows of each class.
    std::vector<NearestRows> nearestTo(std::span<const RowIndex> probes, std::size_t neighbours) const;
    /// Adds `factor` times each column's mean difference between the probe and its neighbours.
    void addDifferences(RowIndex probe, const NearestRows& nearest, double factor, std::span<double> sums) const;
    /// Puts such sums in the order of the predictors.
    std::vector<double> byPredictor(const std::vector<double>& byColumn) const;

private:
    std::span<const float> cellsOf(RowIndex row) const
    {
        return std::span(m_cells).subspan(row * m_columns, m_columns);
    }

    DataView m_rows;
    std::size_t m_columns;
    Buffer<float> m_cells;
    std::vector<float> m_tiles;
    /// Of each column; the numeric ones come first.
    std::vector<std::size_t> m_predictors;
    std::size_t m_numericColumns = 0;
};

} // namespace thymus
