#include "core/learners/trees/group_histograms.h"

#include "core/base/parallel.h"

#include <hwy/cache_control.h>

#include <cmath>

namespace thymus {

WeightUnit::WeightUnit(double nodeWeight) : m_perWeight(std::ldexp(1.0, 29 - std::ilogb(nodeWeight))) {}

template <std::size_t Lanes>
void GroupHistograms::count(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs, WeightUnit unit)
{
    // The last group's spare lanes count into bin 0 of a column that is never taken.
    const std::size_t used = std::min(Lanes, table.columnCount() - first);
    for (std::size_t lane = 0; lane < Lanes; ++lane)
        m_starts[lane + 1] = m_starts[lane] + (lane < used ? table.coding(first + lane).binCount() : 1);
    // Not a power of two, or all classes would share a few cache sets.
    m_width = m_starts[Lanes] + 4;
    m_quads = blockCount(runs.size(), 4);
    m_weights.resize(std::max(m_weights.size(), m_width * m_quads));

    const CodedTable::Cells* cells = table.group(first / lanes).data();
    const std::size_t offset = Lanes == 1 ? first % lanes : 0;
    const auto countRun = [&, unit, cells](std::size_t run, auto marks) {
        std::array<std::int32_t*, Lanes> sums{};
        for (std::size_t lane = 0; lane < Lanes; ++lane)
            sums[lane] = m_weights[run / 4 * m_width + m_starts[lane]].data() + run % 4;
        auto* occupied = m_occupied.data();
        const std::span<const WeightedPlace> rows = runs[run].rows;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            hwy::Prefetch(cells + rows[std::min(index + 16, rows.size() - 1)].place);
            const std::uint8_t* row = cells[rows[index].place].data() + offset;
            const std::int32_t weight = unit.unitsOf(rows[index].weight);
#pragma GCC unroll 8
            for (std::size_t lane = 0; lane < Lanes; ++lane) {
                const std::size_t bin = row[lane];
                sums[lane][4 * bin] += weight;
                if constexpr (marks)
                    occupied[lane][bin] = 1;
            }
        }
    };
    // With many rows it is quicker to look at each bin afterwards.
    const bool few = rowCountOf(runs) * Lanes < 2 * m_width * m_quads;
    for (std::size_t run = 0; run < runs.size(); ++run)
        few ? countRun(run, std::true_type()) : countRun(run, std::false_type());
    for (std::size_t quad = 0; quad < m_quads; ++quad) {
        ClassQuad* sums = &m_weights[quad * m_width];
        for (std::size_t lane = 0; lane < used && !few; ++lane) {
            std::transform(sums + m_starts[lane], sums + m_starts[lane + 1], m_occupied[lane].begin(),
                           m_occupied[lane].begin(), [](const ClassQuad& sum, std::uint8_t marked) {
                               return static_cast<std::uint8_t>(marked | ((sum[0] | sum[1] | sum[2] | sum[3]) != 0));
                           });
        }
        std::fill(sums + m_starts[used], sums + m_starts[Lanes], ClassQuad());
    }
    for (std::size_t lane = used; lane < Lanes; ++lane)
        m_occupied[lane][0] = 0;
}

template void GroupHistograms::count<1>(const CodedTable&, std::size_t, std::span<const ClassRun>, WeightUnit);
template void GroupHistograms::count<CodedTable::groupWidth>(const CodedTable&, std::size_t, std::span<const ClassRun>,
                                                             WeightUnit);

std::span<const std::int32_t> GroupHistograms::take(std::size_t lane, ClassQuad* sums)
{
    const std::span bins(m_bins.data(), takeFlags(m_occupied[lane].data(), binCount(lane), m_bins.data()));
    for (std::size_t quad = 0; quad < m_quads; ++quad)
        takeRunningSums(&m_weights[quad * m_width + m_starts[lane]], bins, sums + quad * splitRowLength);
    return bins;
}

} // namespace thymus
