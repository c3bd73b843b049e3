#pragma once

#include "core/learners/trees/split_kernel.h"
#include "core/learners/trees/split_search.h"

#include <algorithm>

namespace thymus {

/// Turns the weights of a node's rows into whole numbers whose sum has 31 bits at most. Whole weights stay exact.
class WeightUnit {
public:
    explicit WeightUnit(double nodeWeight);

    /// At least 1, so that every row shows in a histogram.
    std::int32_t unitsOf(float weight) const
    {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): no weight is negative, and lround is a slow call.
        return std::max(1, static_cast<std::int32_t>(weight * m_perWeight + 0.5));
    }
    double perWeight() const { return m_perWeight; }

private:
    double m_perWeight;
};

/// The weight of a node's rows by class and bin, for one group of columns. Most nodes have a few rows, so the work is
/// in proportion to the rows where those are fewer than the bins.
class GroupHistograms {
public:
    /// `Lanes` columns from `first` on: a whole group, or any one column. Each must then be taken.
    template <std::size_t Lanes>
    void count(const CodedTable& table, std::size_t first, std::span<const ClassRun> runs, WeightUnit unit);

    /// Clears one column, and returns its bins that hold rows, rising. `sums` gets the running sums over those bins, in
    /// the layout of `SplitList::first`. The result is valid until the next call.
    std::span<const std::int32_t> take(std::size_t lane, ClassQuad* sums);

private:
    static constexpr std::size_t lanes = CodedTable::groupWidth;

    std::size_t binCount(std::size_t lane) const { return m_starts[lane + 1] - m_starts[lane]; }

    std::array<std::size_t, lanes + 1> m_starts{};
    std::size_t m_width = 0;
    std::size_t m_quads = 0;
    /// A row of `m_width` for each four runs.
    std::vector<ClassQuad> m_weights;
    std::array<std::array<std::uint8_t, CodedTable::maxBins>, lanes> m_occupied{};
    std::array<std::int32_t, CodedTable::maxBins> m_bins{};
};

} // namespace thymus
