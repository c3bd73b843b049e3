#include "core/learners/neighbours/neighbour_search.h"

#include "core/relevance/distance_kernel.h"

#include <algorithm>

namespace thymus {
namespace {

/// Gathers the rows nearer than a bound, and lowers the bound whenever there are many.
class NearestSoFar {
public:
    explicit NearestSoFar(std::size_t k) : m_k(k), m_room(2 * k) {}

    void offer(std::span<const float> distances, std::size_t firstRow)
    {
        for (std::size_t at = nextDistanceBelow(distances, 0, m_bound); at < distances.size();
             at = nextDistanceBelow(distances, at + 1, m_bound)) {
            m_rows.push_back({distances[at], static_cast<RowIndex>(firstRow + at)});
            if (m_rows.size() >= m_room)
                prune();
        }
    }

    std::vector<Neighbour> take()
    {
        prune();
        return std::move(m_rows);
    }

private:
    void prune()
    {
        if (m_rows.size() <= m_k)
            return;
        m_sorted.resize(m_rows.size());
        std::ranges::transform(m_rows, m_sorted.begin(), &Neighbour::squaredDistance);
        std::ranges::nth_element(m_sorted, m_sorted.begin() + static_cast<std::ptrdiff_t>(m_k) - 1);
        // The margin keeps distances together that differ only by rounding.
        m_bound = m_sorted[m_k - 1] * 1.00001F + 1e-30F;
        std::erase_if(m_rows, [this](const Neighbour& one) { return one.squaredDistance >= m_bound; });
        m_room = 2 * m_rows.size();
    }

    std::size_t m_k;
    std::size_t m_room;
    float m_bound = std::numeric_limits<float>::infinity();
    std::vector<Neighbour> m_rows;
    std::vector<float> m_sorted;
};

} // namespace

std::vector<std::vector<Neighbour>> nearestRows(const RowDistances& distances, const EncodedRows& probes,
                                                std::size_t first, std::size_t count, std::size_t k)
{
    constexpr std::size_t probesAtOnce = 4;
    constexpr std::size_t cachedCells = 32768;
    const EncodedRows& rows = distances.rows();
    // All probes meet a block of rows while it is in the cache.
    const std::size_t blockRows =
        EncodedRows::tileRows * (1 + cachedCells / EncodedRows::tileRows / (rows.shape().denseWidth + 4));
    std::vector<NearestSoFar> nearest(count, NearestSoFar(k));
    Buffer<float> block(probesAtOnce * std::min(blockRows, rows.paddedRowCount()));
    for (std::size_t begin = 0; begin < rows.rowCount(); begin += blockRows) {
        const std::size_t end = std::min(begin + blockRows, rows.paddedRowCount());
        for (std::size_t probe = 0; probe < count; probe += probesAtOnce) {
            const std::size_t some = std::min(probesAtOnce, count - probe);
            distances.from(probes, first + probe, some, begin, end, block.data());
            for (std::size_t one = 0; one < some; ++one)
                nearest[probe + one].offer({&block[one * (end - begin)], std::min(end, rows.rowCount()) - begin},
                                           begin);
        }
    }
    std::vector<std::vector<Neighbour>> found(count);
    std::ranges::transform(nearest, found.begin(), &NearestSoFar::take);
    return found;
}

} // namespace thymus
