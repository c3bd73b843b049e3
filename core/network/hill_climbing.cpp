#include "core/network/hill_climbing.h"

#include "core/base/matrix.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/network/junction_tree.h"
#include "core/network/order_search.h"

#include <algorithm>
#include <bitset>
#include <deque>
#include <numeric>
#include <set>

namespace thymus {
namespace {

constexpr double forbiddenMove = FamilyScores::forbidden;

class HillClimber {
public:
    HillClimber(const Observations& rows, std::span<const std::size_t> stateCounts, const Arcs& fixed,
                const StructureOptions& options, const RunContext& context)
        : m_scores(rows, stateCounts, options, context),
          m_stateCounts(stateCounts),
          m_fixed(fixed),
          m_options(options),
          m_context(context),
          m_arcs(fixed),
          m_gains(fixed.size(), fixed.size())
    {
        parallelFor(m_arcs.size(), [&](std::size_t child) { scoreMovesOf(child); });
    }

    Arcs run()
    {
        const std::size_t patience = std::clamp<std::size_t>(2 * m_arcs.size(), 20, 80);
        Arcs best = m_arcs;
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
                aboveBest = 0;
                fruitless = 0;
            }
        }
        m_arcs = m_options.structure == Structure::Free ? improveOrder(m_scores, std::move(best), m_context) : best;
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
    static constexpr double leastGain = FamilyScores::leastGain;

    /// What the child gains if each other node joins or leaves its parents.
    void scoreMovesOf(std::size_t child)
    {
        std::vector<std::size_t> all(m_arcs.size());
        std::iota(all.begin(), all.end(), 0);
        const std::vector<double> added = m_scores.withEach(child, m_arcs[child], all);
        const double present = m_scores.of(child, m_arcs[child]);
        std::ranges::transform(added, m_gains.row(child).begin(), [&](double score) { return score - present; });
        scoreRemovalsOf(child);
    }

    void scoreRemovalsOf(std::size_t child)
    {
        for (const std::size_t parent : m_arcs[child]) {
            std::vector<std::size_t> fewer = m_arcs[child];
            std::erase(fewer, parent);
            m_gains(child, parent) = std::ranges::count(m_fixed[child], parent) > 0
                                         ? forbiddenMove
                                         : m_scores.of(child, fewer) - m_scores.of(child, m_arcs[child]);
        }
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
            parallelFor(m_arcs.size(), [&](std::size_t child) { scoreRemovalsOf(child); });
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
                std::erase(m_arcs[move.child], move.parent);
        }
    }

    FamilyScores m_scores;
    std::span<const std::size_t> m_stateCounts;
    const Arcs& m_fixed;
    const StructureOptions& m_options;
    const RunContext& m_context;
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
