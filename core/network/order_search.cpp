#include "core/network/order_search.h"

#include "core/base/random.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace thymus {
namespace {

class OrderSearch {
public:
    using Nodes = FamilyScores::Nodes;

    OrderSearch(FamilyScores& scores, Arcs arcs, const RunContext& context)
        : m_scores(scores), m_context(context), m_random(context.seed()), m_candidates(arcs.size())
    {
        m_now.places.assign(arcs.size(), arcs.size());
        const std::function<void(std::size_t)> place = [&](std::size_t node) {
            if (m_now.places[node] < arcs.size())
                return;
            std::ranges::for_each(arcs[node], place);
            m_now.places[node] = m_now.order.size();
            m_now.order.push_back(node);
        };
        for (std::size_t node = 0; node < arcs.size(); ++node) {
            place(node);
            m_now.families.push_back({arcs[node], scores.of(node, arcs[node])});
        }
    }

    Arcs run()
    {
        for (int sweep = 0, fruitless = 0; sweep < mostSweeps && fruitless < patience; ++sweep) {
            if (fruitless == 0)
                findCandidates();
            const double before = m_now.gain;
            for (std::size_t node = 0; node < m_candidates.size() && !m_context.shouldWrapUp(); ++node)
                reinsert(node);
            fruitless = m_now.gain > before + 1 ? 0 : fruitless + 1;
        }
        Arcs arcs;
        arcs.reserve(m_now.families.size());
        for (Family& family : m_now.families)
            arcs.push_back(std::move(family.parents));
        return arcs;
    }

private:
    static constexpr int mostSweeps = 20;
    /// Sweeps in a row that gain less than 1.
    static constexpr int patience = 4;
    static constexpr std::size_t strongest = 5;

    struct Family {
        Nodes parents;
        double score = 0;
    };
    struct Ordering {
        Nodes order;
        /// These two are by node.
        Nodes places;
        std::vector<Family> families;
        double gain = 0;
    };

    /// A node may take as parents those that share a family with it, and the few that tell most about it.
    void findCandidates()
    {
        Nodes all(m_candidates.size());
        std::iota(all.begin(), all.end(), 0);
        const auto link = [&](std::size_t a, std::size_t b) {
            if (a != b && std::ranges::count(m_candidates[a], b) == 0) {
                m_candidates[a].push_back(b);
                m_candidates[b].push_back(a);
            }
        };
        for (const std::size_t node : all) {
            const Nodes& parents = m_now.families[node].parents;
            for (const std::size_t parent : parents) {
                link(node, parent);
                for (const std::size_t spouse : parents)
                    link(parent, spouse);
            }
            for (const Nodes& given : {Nodes(), parents}) {
                const std::vector<double> scores = m_scores.withEach(node, given, all);
                Nodes ranked = all;
                std::erase_if(
                    ranked, [&, base = m_scores.of(node, given)](std::size_t other) { return scores[other] <= base; });
                std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t other) { return scores[other]; });
                for (const std::size_t other : std::span(ranked).first(std::min(strongest, ranked.size())))
                    link(node, other);
            }
        }
    }

    /// Adds or drops the best parent for as long as that gains.
    Family climbed(std::size_t node, Nodes parents, const Nodes& allowed)
    {
        for (double score = m_scores.of(node, parents);;) {
            Family best{parents, score + FamilyScores::leastGain};
            const std::vector<double> added = m_scores.withEach(node, parents, allowed);
            if (const auto top = std::ranges::max_element(added); top != added.end() && *top > best.score) {
                best.parents.push_back(allowed[top - added.begin()]);
                best.score = *top;
            }
            for (const std::size_t parent : parents) {
                Nodes fewer = parents;
                std::erase(fewer, parent);
                if (const double without = m_scores.of(node, fewer); without > best.score)
                    best = {std::move(fewer), without};
            }
            if (best.parents.size() == parents.size())
                return {std::move(parents), score};
            parents = std::move(best.parents);
            score = best.score;
        }
    }

    void chooseParents(Ordering& ordering, std::size_t node)
    {
        const auto isLater = [&](std::size_t other) { return ordering.places[other] > ordering.places[node]; };
        Nodes allowed = m_candidates[node];
        std::erase_if(allowed, isLater);
        Family& family = ordering.families[node];
        std::erase_if(family.parents, isLater);
        Family kept = climbed(node, family.parents, allowed);
        Family fresh = climbed(node, {}, allowed);
        ordering.gain -= family.score;
        family = std::move(fresh.score > kept.score + FamilyScores::leastGain ? fresh : kept);
        ordering.gain += family.score;
    }

    /// Swaps the nodes at this place and the next.
    void swapAt(Ordering& ordering, std::size_t place)
    {
        const std::size_t first = ordering.order[place];
        const std::size_t second = ordering.order[place + 1];
        std::swap(ordering.order[place], ordering.order[place + 1]);
        std::swap(ordering.places[first], ordering.places[second]);
        if (std::ranges::count(m_candidates[first], second) == 0)
            return;
        chooseParents(ordering, first);
        if (std::ranges::count(ordering.families[second].parents, first) > 0)
            chooseParents(ordering, second);
    }

    /// Moves a node to its best place. Among equal places it takes a random one, and so wanders over the networks
    /// that say the same.
    void reinsert(std::size_t node)
    {
        m_context.throwIfStopped();
        const Ordering start = m_now;
        std::size_t equals = 1;
        for (const bool forward : {false, true}) {
            Ordering trial = start;
            while (trial.places[node] != (forward ? trial.order.size() - 1 : 0)) {
                swapAt(trial, trial.places[node] - (forward ? 0 : 1));
                if (trial.gain > m_now.gain + FamilyScores::leastGain)
                    equals = 0;
                if (trial.gain > m_now.gain - FamilyScores::leastGain && m_random.below(++equals) == 0)
                    m_now = trial;
            }
        }
    }

    FamilyScores& m_scores;
    const RunContext& m_context;
    Random m_random;
    /// By node; each is among its candidates' candidates.
    std::vector<Nodes> m_candidates;
    Ordering m_now;
};

} // namespace

Arcs improveOrder(FamilyScores& scores, Arcs arcs, const RunContext& context)
{
    return OrderSearch(scores, std::move(arcs), context).run();
}

} // namespace thymus
