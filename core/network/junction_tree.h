#pragma once

#include "core/network/network.h"

namespace thymus {

/// Of all cliques together. Inference needs up to 40 bytes for each.
inline constexpr std::size_t maxCliqueCells = std::size_t{1} << 24;

/// A cell of a clique's table, as the joint states of its first variables and of its last few.
struct CliqueCell {
    std::uint32_t outer;
    std::uint32_t inner;
};

/// Maps the cells of a table to those of a table over some of its variables. In both, the last changes fastest.
class Projection {
public:
    Projection() = default;
    Projection(std::span<const std::size_t> whole, std::span<const std::size_t> part,
               std::span<const std::size_t> stateCounts);

    std::size_t at(CliqueCell cell) const { return m_outer[cell.outer] + m_inner[cell.inner]; }

    /// Calls `visit(cell of the whole, cell of the part)` for every cell of the whole.
    template <class Visit>
    void forEach(Visit visit) const
    {
        std::size_t cell = 0;
        for (const std::size_t outer : m_outer) {
            for (const std::size_t inner : m_inner)
                visit(cell++, outer + inner);
        }
    }

private:
    // Two short lists of offsets, whose sums stand for one as long as the table.
    std::vector<std::uint32_t> m_outer;
    std::vector<std::uint32_t> m_inner;
};

/// The cliques of a network's triangulated moral graph (Lauritzen and Spiegelhalter, 1988). It depends on the arcs
/// and the numbers of states alone, so it serves every step of EM.
class JunctionTree {
public:
    /// Its table is [state of the separator][state of its own nodes]. The separator is what it shares with its
    /// parent; each node is own to exactly one clique.
    struct Clique {
        std::vector<std::size_t> separator;
        std::vector<std::size_t> ownNodes;
        /// How many of those nodes, from the first, make up `CliqueCell::outer`.
        std::size_t outerNodes = 0;
        std::size_t separatorSize = 1;
        std::size_t ownSize = 1;
        /// Where its table and its message start among those of all cliques.
        std::size_t offset = 0;
        std::size_t messageOffset = 0;
        std::optional<std::size_t> parent;
        std::vector<std::size_t> children;
        /// From the parent's table to the separator.
        Projection fromParent;
        Projection toSeparator;
        Projection toIndex;
    };

    /// Where a node's family lies.
    struct Home {
        std::size_t clique = 0;
        Projection toFamily;
    };

    /// The clique that owns a node.
    struct Place {
        std::size_t clique = 0;
        std::size_t states = 1;
        Projection toState;
    };

    /// Throws `Error` if the cliques would have more than `maxCliqueCells` cells.
    explicit JunctionTree(const Network& network);
    /// Whether they would have at most `cells`.
    static bool fits(const Arcs& arcs, std::span<const std::size_t> stateCounts, std::size_t cells);

    /// Children come before their parent. There is a root for each unconnected part of the network.
    const std::vector<Clique>& cliques() const { return m_cliques; }
    const Home& home(std::size_t node) const { return m_homes[node]; }
    const Place& place(std::size_t node) const { return m_places[node]; }
    std::size_t cellCount() const { return m_cellCount; }
    std::size_t messageCellCount() const { return m_messageCellCount; }

private:
    std::vector<Clique> m_cliques;
    std::vector<Home> m_homes;
    std::vector<Place> m_places;
    std::size_t m_cellCount = 0;
    std::size_t m_messageCellCount = 0;
};

} // namespace thymus
