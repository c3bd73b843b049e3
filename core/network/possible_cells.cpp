#include "core/network/possible_cells.h"

#include <utility>

namespace thymus {

PossibleCells::PossibleCells(const JunctionTree& tree)
    : m_tree(tree), m_cells(tree.cellCount()), m_spare(tree.cellCount()), m_starts(tree.cliques().size() + 1)
{
}

void PossibleCells::findStates(RowRange range)
{
    m_states.resize(range.rows.columns.size());
    std::vector<std::uint32_t> rowsIn;
    for (std::size_t node = 0; node < m_states.size(); ++node) {
        // The first place gathers the rows that lack the node.
        static_assert(unknownState == -1);
        rowsIn.assign(1 + m_tree.place(node).states, 0);
        for (std::size_t row = range.begin; row < range.end; ++row)
            rowsIn[1 + range.rows.columns[node][row]] |= 1U << (row - range.begin);
        m_states[node].clear();
        for (std::uint32_t state = 0; state + 1 < rowsIn.size(); ++state) {
            if (const std::uint32_t rows = rowsIn[0] | rowsIn[1 + state]; rows != 0)
                m_states[node].push_back({state, rows});
        }
    }
}

PossibleCells::Cell* PossibleCells::extend(std::span<const Cell> cells, std::size_t node, bool isOuter,
                                           Cell* next) const
{
    const auto states = static_cast<std::uint32_t>(m_tree.place(node).states);
    const std::span<const PossibleState> possible = m_states[node];
    for (const auto [outer, innerAndRows] : cells) {
        const std::uint32_t inner = (innerAndRows & ~allRows) * states;
        for (const auto [state, stateRows] : possible) {
            const std::uint32_t rows = innerAndRows & stateRows;
            *next = isOuter ? Cell{outer * states + state, rows} : Cell{outer, inner + (state << maxRows) + rows};
            next += rows != 0 ? 1 : 0;
        }
    }
    return next;
}

void PossibleCells::find(RowRange range)
{
    findStates(range);
    for (std::size_t index = 0; index < m_tree.cliques().size(); ++index) {
        const JunctionTree::Clique& clique = m_tree.cliques()[index];
        // The list moves between two buffers, and must end in the one that is kept.
        Cell* from = &m_cells[m_starts[index]];
        Cell* to = m_spare.data();
        if ((clique.separator.size() + clique.ownNodes.size()) % 2 == 1)
            std::swap(from, to);
        *from = {0, allRows};
        Cell* end = from + 1;
        std::size_t done = 0;
        for (const std::vector<std::size_t>* nodes : {&clique.separator, &clique.ownNodes}) {
            for (const std::size_t node : *nodes) {
                end = extend({from, end}, node, done++ < clique.outerNodes, to);
                std::swap(from, to);
            }
        }
        m_starts[index + 1] = m_starts[index] + (end - from);
    }
}

} // namespace thymus
