#pragma once

#include "core/learners/trees/split_search.h"

namespace thymus {

/// The weight of a node's rows by class and bin, for one group of columns. Most nodes have a few rows, so counting
/// and clearing cost in proportion to the rows where those are fewer than the bins.
class GroupHistograms {
public:
    /// `Lanes` columns from `first` on: a whole group, or any one column.
    template <std::size_t Lanes>
    void count(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs);
    /// Must follow each `count`, with the same arguments.
    template <std::size_t Lanes>
    void clear(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs);

    /// By bin, for one column of the group and one of the runs.
    const double* weights(std::size_t lane, std::size_t run) const
    {
        return &m_weights[run * m_width + m_starts[lane]];
    }
    /// The bins that hold rows, rising. Valid until the next call.
    std::span<std::uint8_t> occupiedBins(std::size_t lane);

private:
    static constexpr std::size_t lanes = CodedTable::groupWidth;

    std::size_t binCount(std::size_t lane) const { return m_starts[lane + 1] - m_starts[lane]; }

    std::array<std::size_t, lanes + 1> m_starts{};
    std::size_t m_width = 0;
    /// A row of `m_width` for each run.
    std::vector<double> m_weights;
    std::array<std::array<bool, CodedTable::maxBins>, lanes> m_occupied{};
    std::array<std::uint8_t, CodedTable::maxBins> m_bins{};
};

} // namespace thymus
