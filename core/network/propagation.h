#pragma once

#include "core/base/buffer.h"
#include "core/network/inference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace thymus {

/// Hugin propagation (Jensen, Lauritzen and Olesen, 1990) of `Lanes` rows at once. The working memory of one thread.
template <std::size_t Lanes>
class Propagation {
public:
    /// One number for each row. Passed by value, so the compiler need not fear that tables overlap.
    struct Pack {
        std::array<double, Lanes> lanes;

        static Pack all(double value)
        {
            Pack pack;
            pack.lanes.fill(value);
            return pack;
        }
        template <class Operation>
        Pack with(Pack other, Operation operation) const
        {
            for (std::size_t lane = 0; lane < Lanes; ++lane)
                other.lanes[lane] = operation(lanes[lane], other.lanes[lane]);
            return other;
        }
        Pack operator+(const Pack& other) const { return with(other, std::plus()); }
        Pack operator*(const Pack& other) const { return with(other, std::multiplies()); }
    };

    static constexpr std::size_t laneCount = Lanes;

    Propagation(const JunctionTree& tree, std::span<const double> potentials)
        : m_tree(tree), m_potentials(potentials), m_cells(tree.cellCount()), m_messages(tree.messageCellCount())
    {
    }

    /// Enters up to `Lanes` rows and passes messages to the roots. Returns ln P(row).
    Pack collect(RowRange range)
    {
        m_exponents.fill(0);
        Pack likelihood = Pack::all(1);
        for (const JunctionTree::Clique& clique : m_tree.cliques()) {
            enter(clique, range);
            Pack* cells = &m_cells[clique.offset];
            for (const std::size_t index : clique.children) {
                const JunctionTree::Clique& child = m_tree.cliques()[index];
                const Pack* message = &m_messages[child.messageOffset];
                Pack total{};
                child.fromParent.forEach([&](std::size_t cell, std::size_t shared) {
                    cells[cell] = cells[cell] * message[shared];
                    total = total + cells[cell];
                });
                rescale({cells, clique.separatorSize * clique.ownSize}, total);
            }
            for (std::size_t shared = 0; shared < clique.separatorSize; ++shared, cells += clique.ownSize)
                m_messages[clique.messageOffset + shared] = std::accumulate(cells, cells + clique.ownSize, Pack{});
            if (!clique.parent) {
                likelihood = likelihood * m_messages[clique.messageOffset];
                rescale({&likelihood, 1}, likelihood);
            }
        }
        for (std::size_t lane = 0; lane < Lanes; ++lane)
            likelihood.lanes[lane] = std::log(likelihood.lanes[lane]) + m_exponents[lane] * std::numbers::ln2;
        return likelihood;
    }

    /// After `collect`: turns each clique into its joint posterior, times the row's weight.
    void distribute(const Pack& weights)
    {
        // Where a message is 0 so is the parent's marginal, and 0 / 0 must give 0.
        const auto ratioOf = [](double marginal, double message) { return marginal / (message + 1e-290); };
        for (auto clique = m_tree.cliques().rbegin(); clique != m_tree.cliques().rend(); ++clique) {
            m_scratch.assign(clique->separatorSize, clique->parent ? Pack{} : weights);
            Pack* marginal = m_scratch.data();
            if (clique->parent) {
                const Pack* above = &m_cells[m_tree.cliques()[*clique->parent].offset];
                clique->fromParent.forEach(
                    [&](std::size_t cell, std::size_t shared) { marginal[shared] = marginal[shared] + above[cell]; });
            }
            Pack* cells = &m_cells[clique->offset];
            for (std::size_t shared = 0; shared < clique->separatorSize; ++shared) {
                const Pack ratio = marginal[shared].with(m_messages[clique->messageOffset + shared], ratioOf);
                for (const Pack* end = cells + clique->ownSize; cells != end; ++cells)
                    *cells = *cells * ratio;
            }
        }
    }

    /// After `distribute`: a node's posterior. Valid until the next call.
    std::span<const Pack> marginal(std::size_t node)
    {
        const JunctionTree::Place& place = m_tree.place(node);
        const JunctionTree::Clique& clique = m_tree.cliques()[place.clique];
        m_scratch.assign(place.states, Pack{});
        const Pack* cells = &m_cells[clique.offset];
        for (const Pack* end = cells + clique.separatorSize * clique.ownSize; cells != end;) {
            for (std::size_t state = 0; state < place.states; ++state, cells += place.stride)
                m_scratch[state] = std::accumulate(cells, cells + place.stride, m_scratch[state]);
        }
        return m_scratch;
    }

    /// The tables of all cliques.
    std::span<const Pack> cells() const { return m_cells; }

private:
    /// Sets a clique to its potential, with zeros where a row contradicts one of its own nodes.
    void enter(const JunctionTree::Clique& clique, RowRange range)
    {
        m_scratch.assign(clique.ownSize, Pack::all(1));
        for (const std::size_t node : clique.ownNodes) {
            const JunctionTree::Place& place = m_tree.place(node);
            Pack seen = Pack::all(unknownState);
            std::copy_n(&range.rows.columns[node][range.begin], range.end - range.begin, seen.lanes.begin());
            const Pack open = seen.with({}, [](double state, double) { return state < 0 ? 1.0 : 0.0; });
            for (std::size_t state = 0; state < place.states; ++state) {
                const Pack allowed = open + seen.with(Pack::all(static_cast<double>(state)),
                                                      [](double a, double b) { return a == b ? 1.0 : 0.0; });
                for (std::size_t run = state * place.stride; run < clique.ownSize; run += place.states * place.stride) {
                    for (std::size_t own = run; own < run + place.stride; ++own)
                        m_scratch[own] = m_scratch[own] * allowed;
                }
            }
        }
        Pack* cells = &m_cells[clique.offset];
        const double* potential = &m_potentials[clique.offset];
        for (std::size_t shared = 0; shared < clique.separatorSize; ++shared) {
            for (const Pack& allowed : m_scratch)
                *cells++ = allowed * Pack::all(*potential++);
        }
    }

    /// Keeps long products from underflowing. Powers of two are exact, so a row does not depend on its neighbours.
    void rescale(std::span<Pack> cells, Pack total)
    {
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            if (total.lanes[lane] > 1e-20 || total.lanes[lane] == 0)
                continue;
            const int exponent = std::ilogb(total.lanes[lane]);
            m_exponents[lane] += exponent;
            for (Pack& cell : cells)
                cell.lanes[lane] = std::scalbn(cell.lanes[lane], -exponent);
        }
    }

    const JunctionTree& m_tree;
    std::span<const double> m_potentials;
    Buffer<Pack> m_cells;
    Buffer<Pack> m_messages;
    std::vector<Pack> m_scratch;
    std::array<int, Lanes> m_exponents{};
};

} // namespace thymus
