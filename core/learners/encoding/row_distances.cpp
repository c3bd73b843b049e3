#include "core/learners/encoding/row_distances.h"

#include "core/learners/encoding/tile_kernel.h"

#include <algorithm>

namespace thymus {

RowDistances::RowDistances(EncodedRows rows)
    : m_rows(std::move(rows)), m_rowsByFeature(m_rows.sparse().transposed(m_rows.shape().sparseWidth))
{
}

std::size_t RowDistances::probesInAMoment() const
{
    const std::size_t work = 1 + m_rows.rowCount() * (m_rows.shape().denseWidth + 8) + m_rowsByFeature.places.size();
    return 4 * std::clamp<std::size_t>(250'000'000 / work, 1, 256);
}

void RowDistances::from(const EncodedRows& probes, std::size_t first, std::size_t count, std::size_t begin,
                        std::size_t end, float* distances) const
{
    const std::size_t length = end - begin;
    const Tiles tiles{m_rows.cellsOf(begin), length, m_rows.shape().denseWidth};
    for (std::size_t done = 0; done < count;) {
        const bool four = (first + done) % 4 == 0 && done + 4 <= count;
        (four ? distancesFromFour : distancesFromOne)(probes.cellsOf(first + done), tiles, distances + done * length);
        done += four ? 4 : 1;
    }
    for (std::size_t probe = 0; probe < count && m_rows.shape().sparseWidth > 0; ++probe)
        addSparsePart(probes.sparse(), first + probe, begin, {distances + probe * length, length});
}

void RowDistances::addSparsePart(const SparseEntries& probes, std::size_t probe, std::size_t begin,
                                 std::span<float> distances) const
{
    // |a - b|^2 = 2 - 2 a.b for each predictor's two unit vectors.
    const auto apart = static_cast<float>(2 * m_rows.shape().sparsePredictors);
    for (float& distance : distances)
        distance += apart;
    const std::uint32_t* rows = m_rowsByFeature.places.data();
    for (std::size_t entry = probes.starts[probe]; entry < probes.starts[probe + 1]; ++entry) {
        const std::uint32_t* last = rows + m_rowsByFeature.starts[probes.places[entry] + 1];
        const std::uint32_t* row = std::lower_bound(rows + m_rowsByFeature.starts[probes.places[entry]], last, begin);
        for (const float twice = 2 * probes.values[entry]; row != last && *row - begin < distances.size(); ++row) {
            float& distance = distances[*row - begin];
            distance = std::max(0.0F, distance - twice * m_rowsByFeature.values[row - rows]);
        }
    }
}

} // namespace thymus
