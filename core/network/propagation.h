#pragma once

#include "core/base/buffer.h"
#include "core/network/possible_cells.h"
#include "core/network/sampling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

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
    static_assert(Lanes <= PossibleCells::maxRows);

    Propagation(const JunctionTree& tree, std::span<const double> potentials)
        : m_tree(tree),
          m_potentials(potentials),
          m_possible(tree),
          m_values(tree.cellCount()),
          m_messages(tree.messageCellCount()),
          m_marginals(tree.messageCellCount()),
          m_runs(tree.messageCellCount()),
          m_runCounts(tree.cliques().size())
    {
    }

    /// Enters up to `Lanes` rows and passes messages to the roots. Returns ln P(row).
    Pack collect(RowRange range)
    {
        m_possible.find(range);
        m_exponents.fill(0);
        Pack likelihood = Pack::all(1);
        for (std::size_t index = 0; index < m_tree.cliques().size(); ++index) {
            const JunctionTree::Clique& clique = m_tree.cliques()[index];
            enter(index);
            for (const std::size_t childIndex : clique.children) {
                const JunctionTree::Clique& child = m_tree.cliques()[childIndex];
                const Pack* message = &m_messages[child.messageOffset];
                Pack total{};
                forEachCell(index, child.fromParent, [&](Pack& value, std::size_t shared) {
                    value = value * message[shared];
                    total = total + value;
                });
                rescale(valuesBetween(m_possible.start(index), m_possible.start(index + 1)), total);
            }
            forEachRun(index, [&](std::span<Pack> values, std::size_t shared) {
                m_messages[clique.messageOffset + shared] = std::accumulate(values.begin(), values.end(), Pack{});
            });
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
        Pack* marginal = m_marginals.data();
        for (std::size_t index = m_tree.cliques().size(); index-- > 0;) {
            const JunctionTree::Clique& clique = m_tree.cliques()[index];
            if (clique.parent) {
                forEachRun(index, [&](std::span<Pack>, std::size_t shared) { marginal[shared] = Pack{}; });
                addUp(*clique.parent, clique.fromParent, marginal);
            } else {
                *marginal = weights;
            }
            forEachRun(index, [&](std::span<Pack> values, std::size_t shared) {
                const Pack ratio = marginal[shared].with(m_messages[clique.messageOffset + shared], ratioOf);
                for (Pack& value : values)
                    value = value * ratio;
            });
        }
    }

    /// After `distribute`: a node's posterior. Valid until the next call.
    std::span<const Pack> marginal(std::size_t node)
    {
        const JunctionTree::Place& place = m_tree.place(node);
        m_posterior.assign(place.states, Pack{});
        addUp(place.clique, place.toState, m_posterior.data());
        return m_posterior;
    }

    /// Calls `visit(value, cell of the part)` for the cells of a clique that the rows leave possible. The rest are 0.
    template <class Visit>
    void forEachCell(std::size_t clique, const Projection& projection, Visit visit)
    {
        const std::size_t end = m_possible.start(clique + 1);
        for (std::size_t index = m_possible.start(clique); index < end; ++index)
            visit(m_values[index], projection.at(m_possible.cell(index)));
    }

    /// After `collect`, each clique is proportional to the posterior of its own nodes given its separator. So this
    /// draws them for one row, whose separator must be known by now.
    CliqueCell draw(std::size_t clique, std::size_t shared, std::size_t lane, Random& random)
    {
        const std::span<const Run> runs = runsOf(clique);
        const auto run = std::ranges::lower_bound(runs, shared, {}, &Run::shared);
        const std::size_t begin = run == runs.begin() ? m_possible.start(clique) : run[-1].end;
        m_chances.clear();
        for (const Pack& value : valuesBetween(begin, run->end))
            m_chances.push_back(value.lanes[lane]);
        normalise(m_chances);
        return m_possible.cell(begin + drawState(m_chances, random));
    }

private:
    /// Neighbouring possible cells with one state of the separator.
    struct Run {
        std::uint32_t shared;
        std::uint32_t end;
    };

    std::span<Pack> valuesBetween(std::size_t begin, std::size_t end) { return {m_values.data() + begin, end - begin}; }

    std::span<const Run> runsOf(std::size_t clique) const
    {
        return {&m_runs[m_tree.cliques()[clique].messageOffset], m_runCounts[clique]};
    }

    template <class Visit>
    void forEachRun(std::size_t clique, Visit visit)
    {
        std::size_t begin = m_possible.start(clique);
        for (const Run run : runsOf(clique))
            visit(valuesBetween(std::exchange(begin, run.end), run.end), run.shared);
    }

    void addUp(std::size_t clique, const Projection& projection, Pack* sums)
    {
        forEachCell(clique, projection, [sums](Pack value, std::size_t part) { sums[part] = sums[part] + value; });
    }

    /// Sets a clique to its potential, with zeros for the rows that contradict a cell.
    void enter(std::size_t index)
    {
        static constexpr auto masks = [] {
            std::array<Pack, 1 << Lanes> packs{};
            for (std::size_t rows = 0; rows < packs.size(); ++rows) {
                for (std::size_t lane = 0; lane < Lanes; ++lane)
                    packs[rows].lanes[lane] = static_cast<double>(rows >> lane & 1);
            }
            return packs;
        }();
        const JunctionTree::Clique& clique = m_tree.cliques()[index];
        const double* potential = &m_potentials[clique.offset];
        Run* runs = &m_runs[clique.messageOffset];
        std::size_t count = 0;
        std::size_t previous = clique.separatorSize;
        const std::size_t end = m_possible.start(index + 1);
        for (std::size_t place = m_possible.start(index); place < end; ++place) {
            const CliqueCell cell = m_possible.cell(place);
            m_values[place] = masks[m_possible.rows(place)] * Pack::all(potential[clique.toIndex.at(cell)]);
            const std::size_t shared = clique.toSeparator.at(cell);
            count += std::exchange(previous, shared) != shared ? 1 : 0;
            runs[count - 1] = {static_cast<std::uint32_t>(shared), static_cast<std::uint32_t>(place + 1)};
        }
        m_runCounts[index] = count;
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
    PossibleCells m_possible;
    /// One for each possible cell.
    Buffer<Pack> m_values;
    Buffer<Pack> m_messages;
    Buffer<Pack> m_marginals;
    Buffer<Run> m_runs;
    std::vector<std::size_t> m_runCounts;
    std::vector<Pack> m_posterior;
    std::vector<double> m_chances;
    std::array<int, Lanes> m_exponents{};
};

} // namespace thymus
