#include "core/learners/weighting/relief.h"

#include "core/base/parallel.h"
#include "core/binning/binning.h"
#include "core/data/row_sample.h"
#include "core/learners/weighting/distance_kernel.h"
#include "core/math/information.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// One predictor on a scale where the difference of two cells is min(|a - b|, 1).
std::vector<float> reliefValues(const DataView& rows, std::size_t predictor)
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

/// The nearest so far; of rows equally near, the earlier.
class NearestRows {
public:
    explicit NearestRows(std::size_t count) : m_found(count, {std::numeric_limits<float>::infinity(), 0}) {}

    void offer(std::span<const float> distances, std::size_t firstRow)
    {
        const auto nextFrom = [&](std::size_t start) {
            return nextDistanceBelow(distances, start, m_found.back().first);
        };
        for (std::size_t index = nextFrom(0); index < distances.size(); index = nextFrom(index + 1)) {
            std::size_t slot = m_found.size() - 1;
            for (; slot > 0 && m_found[slot - 1].first > distances[index]; --slot)
                m_found[slot] = m_found[slot - 1];
            m_found[slot] = {distances[index], static_cast<RowIndex>(firstRow + index)};
        }
    }

    std::span<const std::pair<float, RowIndex>> found() const
    {
        return {m_found.begin(), std::ranges::find_if(m_found, [](auto row) { return std::isinf(row.first); })};
    }

private:
    std::vector<std::pair<float, RowIndex>> m_found;
};

/// The rows among which neighbours are sought, sorted by class.
class ReliefPool {
public:
    ReliefPool(DataView sorted, const RunContext& context)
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
                const std::vector<float> values = reliefValues(m_rows, m_predictors[column]);
                for (std::size_t row = 0; row < values.size(); ++row) {
                    const std::size_t lane = row % distanceTileRows;
                    m_cells[row * m_columns + column] = values[row];
                    m_tiles[(row - lane) * m_columns + column * distanceTileRows + lane] = values[row];
                }
            }
        });
    }

    const DataView& rows() const { return m_rows; }

    std::vector<double> byPredictor(const std::vector<double>& byColumn) const
    {
        std::vector<double> values(m_columns);
        for (std::size_t column = 0; column < m_columns; ++column)
            values[m_predictors[column]] = byColumn[column];
        return values;
    }

    /// For each of up to `distanceProbes` probes in turn, the nearest other rows of each class.
    std::vector<NearestRows> nearestTo(std::span<const RowIndex> probes, std::size_t neighbours) const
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

    /// Adds `factor` times each column's mean difference between the probe and its neighbours.
    void addDifferences(RowIndex probe, const NearestRows& nearest, double factor, std::span<double> sums) const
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

struct ReliefSample {
    /// Rows of the training view, sorted by class.
    std::vector<RowIndex> pool;
    /// Places in the pool.
    std::vector<RowIndex> probes;
};

/// Ten rows for each probe, and at least 50,000, bound the cost. A rare class still gets its neighbours.
ReliefSample sampleForRelief(const DataView& training, const ReliefOptions& options, std::uint64_t seed)
{
    const auto probeLimit = static_cast<std::size_t>(options.probes);
    const std::size_t poolLimit = std::max<std::size_t>(50'000, 10 * probeLimit);
    const std::span<const Code> labels = training.labels();
    const std::vector<RowIndex> shuffled = shuffledRows(labels.size(), seed);
    std::vector<int> taken(training.classCount());
    std::vector<bool> probed(labels.size());
    ReliefSample sample;
    for (std::size_t draw = 0; draw < shuffled.size(); ++draw) {
        probed[shuffled[draw]] = draw < probeLimit;
        if (taken[labels[shuffled[draw]]]++ <= options.neighbours || draw < poolLimit)
            sample.pool.push_back(shuffled[draw]);
    }
    std::ranges::sort(sample.pool, {}, [&](RowIndex row) { return std::pair(labels[row], row); });
    for (RowIndex place = 0; place < sample.pool.size(); ++place) {
        if (probed[sample.pool[place]])
            sample.probes.push_back(place);
    }
    return sample;
}

} // namespace

std::vector<double> reliefWeights(const DataView& training, const ReliefOptions& options, const RunContext& context)
{
    const ReliefSample sample = sampleForRelief(training, options, context.seed());
    const ReliefPool pool(training.subset(sample.pool), context);
    const std::vector<double> classWeights = training.classWeights();
    const double total = std::accumulate(classWeights.begin(), classWeights.end(), 0.0);
    double probeWeight = 0;
    for (const RowIndex probe : sample.probes)
        probeWeight += pool.rows().weights()[probe];

    const std::size_t blockSize = distanceProbes * blockCount(sample.probes.size(), 64 * distanceProbes);
    Matrix sums(blockCount(sample.probes.size(), blockSize), training.predictorCount());
    parallelBlocks(sample.probes.size(), blockSize, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += distanceProbes) {
            context.throwIfStopped();
            const auto probes = std::span(sample.probes).subspan(first, std::min(distanceProbes, end - first));
            const std::vector<NearestRows> nearest = pool.nearestTo(probes, options.neighbours);
            for (std::size_t index = 0; index < nearest.size(); ++index) {
                const RowIndex probe = probes[index / classWeights.size()];
                const std::size_t c = index % classWeights.size();
                const auto own = static_cast<std::size_t>(pool.rows().labels()[probe]);
                const double share = c == own ? -1 : classWeights[c] / (total - classWeights[own]);
                const double factor = share * pool.rows().weights()[probe] / probeWeight;
                if (std::isfinite(factor))
                    pool.addDifferences(probe, nearest[index], factor, sums.row(begin / blockSize));
            }
        }
    });
    return pool.byPredictor(columnTotals(sums));
}

} // namespace thymus
