#pragma once

#include "core/learners/trees/coded_table.h"

#include <bitset>
#include <optional>

namespace thymus {

struct WeightedPlace {
    RowIndex place;
    float weight;
};

/// The rows of one class at a node.
struct ClassRun {
    Code label = 0;
    std::span<WeightedPlace> rows;
    double weight = 0;
};

inline std::size_t rowCountOf(std::span<const ClassRun> runs)
{
    std::size_t rows = 0;
    for (const ClassRun& run : runs)
        rows += run.rows.size();
    return rows;
}

enum class SplitCriterion { GainRatio, Gain };

struct SplitRules {
    SplitCriterion criterion = SplitCriterion::GainRatio;
    /// The least weight on each side.
    double leafWeight = 2;
    /// For a random forest: the test of greatest gain among this many random columns, or among more if those have
    /// none. 0 for all columns under C4.5's rules.
    std::size_t randomColumns = 0;
    /// At small nodes, the columns are compared on a few evenly spaced splits each. The chosen column still gets its
    /// best split.
    bool ranksRoughly = false;
};

struct Split {
    std::size_t column = 0;
    /// In bits, summed over the rows, less the bits that it takes to say which split of the column this is.
    double gain = 0;
    double firstWeight = 0;
    /// Of the bins that hold rows of the node.
    std::bitset<CodedTable::maxBins> firstBins;
    std::bitset<CodedTable::maxBins> secondBins;
};

/// The best two-way split of a node, as C4.5 picks it (Quinlan, 1993 and 1996): each column offers its split
/// of greatest gain, and of those with at least the mean gain the greatest gain ratio wins. Missing cells are
/// one more bin, which is tried on both sides. `seed` picks the random columns.
std::optional<Split> findSplit(const CodedTable& table, std::span<const ClassRun> runs, const SplitRules& rules,
                               std::uint64_t seed, const RunContext& context);

} // namespace thymus
