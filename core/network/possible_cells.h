#pragma once

#include "core/base/buffer.h"
#include "core/network/inference.h"

namespace thymus {

/// The cells of each clique that agree with at least one of a few rows. A known node rules out all but one of its
/// states, so with few gaps these are a small share of a large clique.
class PossibleCells {
public:
    static constexpr std::size_t maxRows = 8;

    explicit PossibleCells(const JunctionTree& tree);

    void find(RowRange range);

    /// A clique's cells are those from `start(clique)` to `start(clique + 1)`, in the order of its table.
    std::size_t start(std::size_t clique) const { return m_starts[clique]; }
    CliqueCell cell(std::size_t index) const { return {m_cells[index].outer, m_cells[index].innerAndRows >> maxRows}; }
    /// A bit for each row that agrees.
    std::uint32_t rows(std::size_t index) const { return m_cells[index].innerAndRows & allRows; }

private:
    static constexpr std::uint32_t allRows = (1U << maxRows) - 1;
    static_assert(maxCliqueCells <= std::size_t{1} << (32 - maxRows));

    struct Cell {
        std::uint32_t outer;
        std::uint32_t innerAndRows;
    };
    struct PossibleState {
        std::uint32_t state;
        std::uint32_t rows;
    };

    void findStates(RowRange range);
    /// Writes each cell once for each possible state of one more node, and returns the end.
    Cell* extend(std::span<const Cell> cells, std::size_t node, bool isOuter, Cell* next) const;

    const JunctionTree& m_tree;
    /// For each node.
    std::vector<std::vector<PossibleState>> m_states;
    Buffer<Cell> m_cells;
    Buffer<Cell> m_spare;
    std::vector<std::size_t> m_starts;
};

} // namespace thymus
