#include "core/network/hill_climbing.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/math/information.h"
#include "core/network/junction_tree.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <deque>
#include <numbers>
#include <numeric>
#include <set>

namespace thymus {
namespace {

constexpr double forbiddenMove = -std::numeric_limits<double>::infinity();

class HillClimber {
public:
    HillClimber(const Observations& rows, std::span<const std::size_t> stateCounts, const Arcs& fixed,
                const StructureOptions& options, const RunContext& context)
        : m_rows(rows),
          m_stateCounts(stateCounts),
          m_fixed(fixed),
          m_options(options),
          m_context(context),
          m_penalty(std::log(std::max(rows.totalWeight(), 2.0)) / 2),
          m_arcs(fixed),
          m_gains(fixed.size(), fixed.size())
    {
        parallelFor(m_arcs.size(), [&](std::size_t child) { scoreMovesOf(child); });
    }

    Arcs run()
    {
        const std::size_t patience = std::clamp<std::size_t>(2 * m_arcs.size(), 20, 80);
        Arcs best = m_arcs;
        Matrix bestGains = m_gains;
        double aboveBest = 0;
        for (std::size_t fruitless = 0; fruitless < patience && !m_context.shouldWrapUp(); ++fruitless) {
            const Move move = bestMove(aboveBest);
            if (move.gain == forbiddenMove)
                break;
            toggle(move.parent, move.child);
            if (move.reverses)
                toggle(move.child, move.parent);
            m_visited.insert(m_signature);
            m_recent.emplace_back(std::minmax(move.parent, move.child));
            if (m_recent.size() > std::min<std::size_t>(m_arcs.size() / 3, 20))
                m_recent.pop_front();
            aboveBest += move.gain;
            if (aboveBest > leastGain) {
                best = m_arcs;
                bestGains = m_gains;
                aboveBest = 0;
                fruitless = 0;
            }
        }
        m_arcs = std::move(best);
        m_gains = std::move(bestGains);
        thin();
        return m_arcs;
    }

private:
    /// Adds the arc if it is absent; otherwise removes or reverses it.
    struct Move {
        double gain = forbiddenMove;
        std::size_t parent = 0;
        std::size_t child = 0;
        bool reverses = false;
    };
    using NodeSet = std::bitset<maxSearchNodes>;
    /// Reversing an arc often changes BIC by rounding errors alone.
    static constexpr double leastGain = 1e-6;

    bool has(std::size_t parent, std::size_t child) const { return std::ranges::count(m_arcs[child], parent) > 0; }

    std::size_t cellsOf(const std::vector<std::size_t>& nodes) const
    {
        return std::accumulate(nodes.begin(), nodes.end(), std::size_t{1},
                               [&](std::size_t cells, std::size_t node) { return cells * m_stateCounts[node]; });
    }

    /// BIC of one family, from counts in which the child changes fastest.
    double scoreOf(const std::vector<double>& counts, std::size_t states) const
    {
        const XLog2x bitsOf;
        double bits = 0;
        for (std::size_t start = 0; start < counts.size(); start += states) {
            double total = 0;
            for (std::size_t cell = start; cell < start + states; ++cell) {
                bits += bitsOf(counts[cell]);
                total += counts[cell];
            }
            bits -= bitsOf(total);
        }
        const std::size_t freeParameters = counts.size() - counts.size() / states;
        return bits * std::numbers::ln2 - m_penalty * static_cast<double>(freeParameters);
    }

    double scoreOf(const std::vector<std::size_t>& family) const
    {
        const std::vector<std::int32_t> cells = tableCells(m_rows, family, m_stateCounts);
        std::vector<double> counts(cellsOf(family));
        for (std::size_t row = 0; row < cells.size(); ++row)
            counts[cells[row]] += m_rows.weights[row];
        return scoreOf(counts, m_stateCounts[family.back()]);
    }

    /// What the child gains if each other node joins or leaves its parents.
    void scoreMovesOf(std::size_t child)
    {
        std::vector<std::size_t> family = m_arcs[child];
        family.push_back(child);
        const double present = scoreOf(family);
        const std::size_t size = cellsOf(family);
        const std::vector<std::int32_t> cells = tableCells(m_rows, family, m_stateCounts);
        parallelFor(m_arcs.size(), [&](std::size_t other) {
            m_context.throwIfStopped();
            double& gain = m_gains(child, other);
            gain = forbiddenMove;
            if (other == child || m_stateCounts[other] < 2 || m_stateCounts[child] < 2 ||
                std::ranges::count(m_fixed[child], other) > 0)
                return;
            if (has(other, child)) {
                std::vector<std::size_t> smaller = family;
                std::erase(smaller, other);
                gain = scoreOf(smaller) - present;
            } else if (m_arcs[child].size() < m_options.maxParents &&
                       size * m_stateCounts[other] <= m_options.maxCliqueCells) {
                std::vector<double> counts(size * m_stateCounts[other]);
                const State* states = m_rows.columns[other].data();
                for (std::size_t row = 0; row < cells.size(); ++row)
                    counts[states[row] * size + cells[row]] += m_rows.weights[row];
                gain = scoreOf(counts, m_stateCounts[child]) - present;
            }
        });
    }

    void toggle(std::size_t parent, std::size_t child)
    {
        if (std::erase(m_arcs[child], parent) == 0)
            m_arcs[child].push_back(parent);
        m_signature ^= signatureOf(parent, child);
        scoreMovesOf(child);
    }

    static std::uint64_t signatureOf(std::size_t parent, std::size_t child)
    {
        return deriveSeed(1, parent * maxSearchNodes + child);
    }

    bool isTabu(const Move& move) const
    {
        const std::pair<std::size_t, std::size_t> pair = std::minmax(move.parent, move.child);
        const std::uint64_t change =
            signatureOf(move.parent, move.child) ^ (move.reverses ? signatureOf(move.child, move.parent) : 0);
        return std::ranges::count(m_recent, pair) > 0 || m_visited.contains(m_signature ^ change);
    }

    /// Each node's set holds the node too.
    std::vector<NodeSet> ancestors() const
    {
        std::vector<NodeSet> sets(m_arcs.size());
        const std::function<const NodeSet&(std::size_t)> visit = [&](std::size_t node) -> const NodeSet& {
            if (!sets[node][node]) {
                sets[node].set(node);
                for (const std::size_t parent : m_arcs[node])
                    sets[node] |= visit(parent);
            }
            return sets[node];
        };
        for (std::size_t node = 0; node < sets.size(); ++node)
            visit(node);
        return sets;
    }

    Move bestMove(double aboveBest) const
    {
        const std::vector<NodeSet> above = ancestors();
        Move best;
        const auto consider = [&](const Move& move) {
            if (move.gain > best.gain + leastGain / 10 && (aboveBest + move.gain > leastGain || !isTabu(move)))
                best = move;
        };
        for (std::size_t child = 0; child < m_arcs.size(); ++child) {
            for (std::size_t parent = 0; parent < m_arcs.size(); ++parent) {
                if (!above[parent][child])
                    consider({m_gains(child, parent), parent, child, false});
            }
            for (const std::size_t parent : m_arcs[child]) {
                const auto isDetour = [&](std::size_t other) { return other != parent && above[other][parent]; };
                if (std::ranges::none_of(m_arcs[child], isDetour))
                    consider({m_gains(child, parent) + m_gains(parent, child), parent, child, true});
            }
        }
        return best;
    }

    /// Drops the weakest arcs until exact inference is quick.
    void thin()
    {
        while (!JunctionTree::fits(m_arcs, m_stateCounts, m_options.maxCliqueCells)) {
            std::vector<Move> removals;
            for (std::size_t child = 0; child < m_arcs.size(); ++child) {
                for (const std::size_t parent : m_arcs[child]) {
                    if (m_gains(child, parent) != forbiddenMove)
                        removals.push_back({m_gains(child, parent), parent, child, false});
                }
            }
            if (removals.empty())
                return;
            std::ranges::stable_sort(removals, std::greater(), &Move::gain);
            for (const Move& move : std::span(removals).first(removals.size() / 20 + 1))
                toggle(move.parent, move.child);
        }
    }

    const Observations& m_rows;
    std::span<const std::size_t> m_stateCounts;
    const Arcs& m_fixed;
    const StructureOptions& m_options;
    const RunContext& m_context;
    double m_penalty;
    Arcs m_arcs;
    /// By child and parent.
    Matrix m_gains;
    std::deque<std::pair<std::size_t, std::size_t>> m_recent;
    /// Of the present arcs, and of every set of arcs so far.
    std::uint64_t m_signature = 0;
    std::set<std::uint64_t> m_visited{0};
};

} // namespace

Arcs climbHill(const Observations& rows, std::span<const std::size_t> stateCounts, const Arcs& fixed,
               const StructureOptions& options, const RunContext& context)
{
    return HillClimber(rows, stateCounts, fixed, options, context).run();
}

} // namespace thymus
