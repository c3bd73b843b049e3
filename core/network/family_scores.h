#pragma once

#include "core/network/structure.h"

#include <limits>
#include <map>

namespace thymus {

/// BIC = ln L - (free parameters / 2) ln N of one node given its parents, on complete rows. It remembers each score,
/// since a search meets the same families again and again. Threads may ask about different children at once.
class FamilyScores {
public:
    using Nodes = std::vector<std::size_t>;
    static constexpr double forbidden = -std::numeric_limits<double>::infinity();
    /// Reversing an arc often changes BIC by rounding errors alone.
    static constexpr double leastGain = 1e-6;

    /// All must outlive it.
    FamilyScores(const Observations& rows, std::span<const std::size_t> stateCounts, const StructureOptions& options,
                 const RunContext& context);

    double of(std::size_t child, const Nodes& parents);
    /// For each of `others` as one more parent; `forbidden` if it is in the family, constant or one too many.
    std::vector<double> withEach(std::size_t child, const Nodes& parents, const Nodes& others);

private:
    /// Weights by the joint state of some nodes, with the cell of each row. The first node changes fastest.
    struct Table {
        std::vector<double> counts;
        std::vector<std::int32_t> cells;
    };
    struct Family {
        double score = missingNumber;
        /// By the node that is added. NaN until it is asked for.
        std::vector<double> extended;
    };

    Family& entryOf(std::size_t child, Nodes parents);
    Table tableOf(std::size_t child, const Nodes& parents) const;
    std::vector<double> countsWith(const Table& table, std::size_t node) const;
    double bicOf(const std::vector<double>& counts, std::size_t states) const;

    const Observations& m_rows;
    std::span<const std::size_t> m_stateCounts;
    const StructureOptions& m_options;
    const RunContext& m_context;
    double m_totalWeight;
    bool m_weighted;
    /// For each node, the rows of each state but its commonest, whose counts follow by subtraction.
    std::vector<std::vector<std::vector<RowIndex>>> m_rarerRows;
    std::vector<std::map<Nodes, Family>> m_known;
};

} // namespace thymus
