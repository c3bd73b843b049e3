#include "core/relevance/neighbours.h"

#include "core/base/parallel.h"
#include "core/binning/binning.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// One predictor on a scale where the difference of two cells is min(|a - b|, 1).
std::vector<float> comparableValues(const DataView& rows, std::size_t predictor)
{
    const ColumnView cells = rows.predictor(predictor);
    std::vector<float> values(cells.size());
    if (!cells.isNumeric()) {
        const Binning binning = Binning::fit(rows, predictor, {.missing = BinningOptions::Missing::Impute});
        for (std::size_t row = 0; row < values.size(); ++row)
            values[row] = static_cast<float>(binning.binOfCode(cells.code(row)));
        return values;
    }
    // Halves, so that no range overflows.
    const double mean = meanOf(rows, predictor).value_or(0);
    const auto half = [&](std::size_t row) { return (cells.isMissing(row) ? mean : cells.number(row)) / 2; };
    double low = half(0);
    double high = low;
    for (std::size_t row = 0; row < values.size(); ++row) {
        low = std::min(low, half(row));
        high = std::max(high, half(row));
    }
    for (std::size_t row = 0; row < values.size() && low < high; ++row)
        values[row] = static_cast<float>((half(row) - low) / (high - low));
    return values;
}

} // namespace

void NearestRows::offer(std::span<const float> distances, std::size_t firstRow)
{
    const auto nextFrom = [&](std::size_t start) { return nextDistanceBelow(distances, start, m_found.back().first); };
    for (std::size_t index = nextFrom(0); index < distances.size(); index = nextFrom(index + 1)) {
        std::size_t slot = m_found.size() - 1;
        for (; slot > 0 && m_found[slot - 1].first > distances[index]; --slot)
            m_found[slot] = m_found[slot - 1];
        m_found[slot] = {distances[index], static_cast<RowIndex>(firstRow + index)};
    }
}

std::span<const std::pair<float, RowIndex>> NearestRows::found() const
{
    return {m_found.begin(), std::ranges::find_if(m_found, [](auto row) { return std::isinf(row.first); })};
}

NeighbourPool::NeighbourPool(DataView sorted, const RunContext& context)
    : m_rows(std::move(sorted)),
      m_columns(m_rows.predictorCount()),
      m_cells(m_rows.rowCount() * m_columns),
      m_tiles(blockCount(m_rows.rowCount(), distanceTileRows) * distanceTileRows * m_columns)
{
    m_predictors.resize(m_columns);
    std::iota(m_predictors.begin(), m_predictors.end(), 0);
    const auto isNumeric = [this](std::size_t predictor) { return m_rows.predictor(predictor).isNumeric(); };
    m_numericColumns = m_columns - std::ranges::stable_partition(m_predictors, isNumeric).size();
    parallelBlocks(m_columns, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t column = begin; column < end; ++column) {
            context.throwIfStopped();
            const std::vector<float> values = comparableValues(m_rows, m_predictors[column]);
            for (std::size_t row = 0; row < values.size(); ++row) {
                const std::size_t lane = row % distanceTileRows;
                m_cells[row * m_columns + column] = values[row];
                m_tiles[(row - lane) * m_columns + column * distanceTileRows + lane] = values[row];
            }
        }
    });
}

std::vector<NearestRows> NeighbourPool::nearestTo(std::span<const RowIndex> probes, std::size_t neighbours) const
{
    constexpr std::size_t chunkRows = 64 * distanceTileRows;
    std::vector<float> probeCells(distanceProbes * m_columns);
    for (std::size_t probe = 0; probe < probes.size(); ++probe)
        std::ranges::copy(cellsOf(probes[probe]), probeCells.data() + probe * m_columns);

    const std::span<const Code> labels = m_rows.labels();
    std::vector<NearestRows> nearest(probes.size() * m_rows.classCount(), NearestRows(neighbours));
    Buffer<float> distances(distanceProbes * chunkRows);
    for (std::size_t begin = 0; begin < labels.size(); begin += chunkRows) {
        const std::span<const Code> chunk = labels.subspan(begin, std::min(chunkRows, labels.size() - begin));
        const std::size_t tiles = blockCount(chunk.size(), distanceTileRows);
        cappedManhattanDistances(probeCells.data(), m_tiles.data() + begin * m_columns, tiles, m_columns,
                                 m_numericColumns, distances.data());
        for (std::size_t probe = 0; probe < probes.size(); ++probe) {
            const std::span<float> own = std::span(distances).subspan(probe * tiles * distanceTileRows);
            if (probes[probe] >= begin && probes[probe] < begin + chunk.size())
                own[probes[probe] - begin] = std::numeric_limits<float>::infinity();
            for (std::size_t first = 0, last = 0; first < chunk.size(); first = last) {
                last = static_cast<std::size_t>(std::ranges::upper_bound(chunk, chunk[first]) - chunk.begin());
                nearest[probe * m_rows.classCount() + chunk[first]].offer(own.subspan(first, last - first),
                                                                          begin + first);
            }
        }
    }
    return nearest;
}

void NeighbourPool::addDifferences(RowIndex probe, const NearestRows& nearest, double factor,
                                   std::span<double> sums) const
{
    const std::span<const float> own = cellsOf(probe);
    const auto found = nearest.found();
    for (const auto& [distance, row] : found) {
        const std::span<const float> other = cellsOf(row);
        const double share = factor / static_cast<double>(found.size());
        for (std::size_t column = 0; column < m_columns; ++column) {
            const float gap = std::abs(own[column] - other[column]);
            sums[column] += share * (gap < 1 ? gap : 1.0F);
        }
    }
}

std::vector<double> NeighbourPool::byPredictor(const std::vector<double>& byColumn) const
{
    std::vector<double> values(m_columns);
    for (std::size_t column = 0; column < m_columns; ++column)
        values[m_predictors[column]] = byColumn[column];
    return values;
}

} // namespace thymus
