#include "core/learners/trees/group_histograms.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace thymus {
namespace {

/// A bit for each of 64 flags.
std::uint64_t bitsOfFlags(const bool* flags)
{
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    for (std::size_t first = 0; first < 64; first += 8) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, flags + first, sizeof bytes);
        bits |= (bytes * 0x0102040810204080 >> 56) << first;
    }
    return bits;
}

} // namespace

template <std::size_t Lanes>
void GroupHistograms::count(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs)
{
    for (std::size_t lane = 0, column = first; lane < Lanes; ++lane, ++column)
        m_starts[lane + 1] = m_starts[lane] + (column < table.columnCount() ? table.coding(column).binCount() : 1);
    // Not a power of two, or all classes would share a few cache sets.
    m_width = m_starts[Lanes] + 8;
    m_weights.resize(std::max(m_weights.size(), m_width * runs.size()));

    const CodedTable::Cells* cells = table.group(first / lanes).data();
    const std::size_t offset = Lanes == 1 ? first % lanes : 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        std::array<double*, Lanes> sums{};
        for (std::size_t lane = 0; lane < Lanes; ++lane)
            sums[lane] = &m_weights[run * m_width + m_starts[lane]];
        const std::span<const WeightedPlace> rows = runs[run].rows;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            hwy::Prefetch(cells + rows[std::min(index + 16, rows.size() - 1)].place);
            const CodedTable::Cells& row = cells[rows[index].place];
            const double weight = rows[index].weight;
            for (std::size_t lane = 0; lane < Lanes; ++lane)
                sums[lane][row[offset + lane]] += weight;
        }
        if (m_width < rows.size() * Lanes) {
            for (std::size_t lane = 0; lane < Lanes; ++lane) {
                std::transform(sums[lane], sums[lane] + binCount(lane), m_occupied[lane].begin(),
                               m_occupied[lane].begin(), [](double sum, bool marked) { return marked | (sum > 0); });
            }
            continue;
        }
        for (const WeightedPlace row : rows) {
            for (std::size_t lane = 0; lane < Lanes; ++lane)
                m_occupied[lane][cells[row.place][offset + lane]] = true;
        }
    }
}

template <std::size_t Lanes>
void GroupHistograms::clear(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs)
{
    const CodedTable::Cells* cells = table.group(first / lanes).data();
    const std::size_t offset = Lanes == 1 ? first % lanes : 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        double* sums = &m_weights[run * m_width];
        // Filling takes four numbers at a time.
        if (m_width < 4 * runs[run].rows.size() * Lanes) {
            std::fill_n(sums, m_width, 0.0);
            continue;
        }
        for (const WeightedPlace row : runs[run].rows) {
            for (std::size_t lane = 0; lane < Lanes; ++lane)
                sums[m_starts[lane] + cells[row.place][offset + lane]] = 0;
        }
    }
    for (std::size_t lane = 0; lane < Lanes; ++lane)
        m_occupied[lane] = {};
}

template void GroupHistograms::count<1>(const CodedTable&, std::size_t, std::span<const ClassRun>);
template void GroupHistograms::clear<1>(const CodedTable&, std::size_t, std::span<const ClassRun>);
template void GroupHistograms::count<CodedTable::groupWidth>(const CodedTable&, std::size_t, std::span<const ClassRun>);
template void GroupHistograms::clear<CodedTable::groupWidth>(const CodedTable&, std::size_t, std::span<const ClassRun>);

std::span<std::uint8_t> GroupHistograms::occupiedBins(std::size_t lane)
{
    std::uint8_t* next = m_bins.data();
    for (std::size_t first = 0, count = binCount(lane); first < count; first += 64) {
        for (std::uint64_t bits = bitsOfFlags(&m_occupied[lane][first]); bits != 0; bits &= bits - 1)
            *next++ = static_cast<std::uint8_t>(first + std::countr_zero(bits));
    }
    return {m_bins.data(), next};
}

} // namespace thymus
