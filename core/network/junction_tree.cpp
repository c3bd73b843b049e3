#include "core/network/junction_tree.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/network/observations.h"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

namespace thymus {
namespace {

/// A node leaves the graph, and the neighbours that it has then are joined to each other.
struct EliminationStep {
    std::size_t node = 0;
    std::vector<std::size_t> neighbours;
};

struct Elimination {
    std::vector<EliminationStep> steps;
    std::size_t cells = 0;
};

/// Greedy triangulation. Neither rule is best on all networks, so both are tried.
class Triangulation {
public:
    enum class Rule { FewestNewEdges, SmallestClique };

    Triangulation(const Arcs& arcs, std::span<const std::size_t> stateCounts, std::size_t limit, Rule rule)
        : m_neighbours(arcs.size()), m_stateCounts(stateCounts), m_limit(limit), m_rule(rule)
    {
        for (std::size_t node = 0; node < arcs.size(); ++node) {
            std::vector<std::size_t> family = arcs[node];
            family.push_back(node);
            connect(family);
        }
    }

    std::optional<Elimination> run()
    {
        std::vector<Cost> costs;
        costs.reserve(m_neighbours.size());
        for (std::size_t node = 0; node < m_neighbours.size(); ++node)
            costs.push_back(costOf(node));
        Elimination result;
        std::set<std::vector<std::size_t>> separators;
        while (result.steps.size() < costs.size()) {
            const std::size_t node = std::ranges::min_element(costs) - costs.begin();
            if (costs[node] == beyondLimit)
                return std::nullopt;
            const std::vector<std::size_t> neighbours(m_neighbours[node].begin(), m_neighbours[node].end());
            // A clique that is an earlier one's separator lies inside that one, and costs nothing.
            std::vector<std::size_t> clique = neighbours;
            clique.insert(std::ranges::lower_bound(clique, node), node);
            result.cells += separators.contains(clique) ? 0 : costs[node].second;
            if (result.cells > m_limit)
                return std::nullopt;
            separators.insert(neighbours);
            costs[node] = beyondLimit;
            for (const std::size_t other : remove(node, neighbours))
                costs[other] = costOf(other);
            result.steps.push_back({node, neighbours});
        }
        return result;
    }

private:
    /// New edges, if they count, and then the clique's cells.
    using Cost = std::pair<std::size_t, std::size_t>;
    static constexpr Cost beyondLimit{std::numeric_limits<std::size_t>::max(), 0};
    /// Only nodes with a single state can make a clique this wide within the limit on cells.
    static constexpr std::size_t maxNeighbours = 64;

    bool connect(const std::vector<std::size_t>& nodes)
    {
        bool added = false;
        for (const std::size_t a : nodes) {
            for (const std::size_t b : nodes)
                added = (a != b && m_neighbours[a].insert(b).second) || added;
        }
        return added;
    }

    /// Returns the nodes whose cost may have changed.
    std::vector<std::size_t> remove(std::size_t node, const std::vector<std::size_t>& neighbours)
    {
        for (const std::size_t other : neighbours)
            m_neighbours[other].erase(node);
        if (!connect(neighbours) || m_rule == Rule::SmallestClique)
            return neighbours;
        std::set<std::size_t> touched;
        for (const std::size_t other : neighbours) {
            if (m_neighbours[other].size() <= maxNeighbours)
                touched.insert(m_neighbours[other].begin(), m_neighbours[other].end());
            touched.insert(other);
        }
        return {touched.begin(), touched.end()};
    }

    Cost costOf(std::size_t node) const
    {
        const std::set<std::size_t>& around = m_neighbours[node];
        if (around.size() > maxNeighbours)
            return beyondLimit;
        Cost cost{0, m_stateCounts[node]};
        for (const std::size_t other : around)
            cost.second = std::min(cost.second * m_stateCounts[other], m_limit + 1);
        if (cost.second > m_limit)
            return beyondLimit;
        for (auto a = around.begin(); m_rule == Rule::FewestNewEdges && a != around.end(); ++a)
            cost.first +=
                std::count_if(around.begin(), a, [&](std::size_t b) { return !m_neighbours[b].contains(*a); });
        return cost;
    }

    std::vector<std::set<std::size_t>> m_neighbours;
    std::span<const std::size_t> m_stateCounts;
    std::size_t m_limit;
    Rule m_rule;
};

std::optional<Elimination> eliminate(const Arcs& arcs, std::span<const std::size_t> stateCounts, std::size_t limit)
{
    using enum Triangulation::Rule;
    auto first = Triangulation(arcs, stateCounts, limit, FewestNewEdges).run();
    auto second = Triangulation(arcs, stateCounts, first ? first->cells : limit, SmallestClique).run();
    return second ? std::move(second) : std::move(first);
}

/// The step at which the first of `nodes` leaves. Its clique holds them all, if they are neighbours.
std::size_t firstStepOf(const std::vector<std::size_t>& nodes, const std::vector<std::size_t>& stepOf)
{
    return stepOf[std::ranges::min(nodes, {}, [&](std::size_t node) { return stepOf[node]; })];
}

/// For each step, the nodes that its clique owns. A step whose clique lies inside an earlier one takes over that
/// one's nodes, and leaves it with none.
Arcs ownNodesBySteps(const std::vector<EliminationStep>& steps, const std::vector<std::size_t>& stepOf)
{
    Arcs own(steps.size());
    for (std::size_t step = 0; step < steps.size(); ++step) {
        own[step].push_back(steps[step].node);
        if (steps[step].neighbours.empty())
            continue;
        const std::size_t next = firstStepOf(steps[step].neighbours, stepOf);
        if (own[next].empty() && steps[next].neighbours.size() + 1 == steps[step].neighbours.size())
            std::swap(own[next], own[step]);
    }
    return own;
}

std::size_t outerNodeCount(std::span<const std::size_t> nodes, std::span<const std::size_t> stateCounts)
{
    constexpr std::size_t innerCells = 256;
    std::size_t count = nodes.size();
    for (std::size_t cells = 1; count > 0 && cells < innerCells;)
        cells *= stateCounts[nodes[--count]];
    return count;
}

} // namespace

Projection::Projection(std::span<const std::size_t> whole, std::span<const std::size_t> part,
                       std::span<const std::size_t> stateCounts)
    : m_outer{0}, m_inner{0}
{
    const auto firstOuter = whole.rend() - static_cast<std::ptrdiff_t>(outerNodeCount(whole, stateCounts));
    for (auto variable = whole.rbegin(); variable != whole.rend(); ++variable) {
        std::size_t stride = 0;
        for (const std::size_t other : part)
            stride = other == *variable ? 1 : stride * stateCounts[other];
        std::vector<std::uint32_t>& offsets = variable < firstOuter ? m_inner : m_outer;
        const std::size_t before = offsets.size();
        offsets.resize(before * stateCounts[*variable]);
        for (std::size_t cell = before; cell < offsets.size(); ++cell)
            offsets[cell] = offsets[cell - before] + static_cast<std::uint32_t>(stride);
    }
}

bool JunctionTree::fits(const Arcs& arcs, std::span<const std::size_t> stateCounts, std::size_t cells)
{
    return eliminate(arcs, stateCounts, cells).has_value();
}

JunctionTree::JunctionTree(const Network& network) : m_homes(network.size()), m_places(network.size())
{
    const std::vector<std::size_t> stateCounts = network.stateCounts();
    const std::optional<Elimination> elimination = eliminate(network.arcs(), stateCounts, maxCliqueCells);
    if (!elimination) {
        throw Error(phrase("The network is too dense for exact inference: its junction tree would need more than %1 "
                           "numbers. Remove some arcs, or give nodes fewer states.",
                           maxCliqueCells));
    }
    const std::vector<EliminationStep>& steps = elimination->steps;
    std::vector<std::size_t> stepOf(steps.size());
    for (std::size_t step = 0; step < steps.size(); ++step)
        stepOf[steps[step].node] = step;

    Arcs variables;
    for (std::vector<std::size_t>& own : ownNodesBySteps(steps, stepOf)) {
        if (own.empty())
            continue;
        Clique clique;
        clique.separator = steps[stepOf[own.back()]].neighbours;
        for (const std::size_t node : clique.separator)
            clique.separatorSize *= stateCounts[node];
        variables.push_back(clique.separator);
        variables.back().insert(variables.back().end(), own.begin(), own.end());
        for (const std::size_t node : own) {
            m_places[node] = {
                m_cliques.size(), stateCounts[node], {variables.back(), std::span(&node, 1), stateCounts}};
            clique.ownSize *= stateCounts[node];
        }
        clique.outerNodes = outerNodeCount(variables.back(), stateCounts);
        clique.toSeparator = Projection(variables.back(), clique.separator, stateCounts);
        clique.toIndex = Projection(variables.back(), variables.back(), stateCounts);
        clique.ownNodes = std::move(own);
        clique.offset = std::exchange(m_cellCount, m_cellCount + clique.separatorSize * clique.ownSize);
        clique.messageOffset = std::exchange(m_messageCellCount, m_messageCellCount + clique.separatorSize);
        m_cliques.push_back(std::move(clique));
    }

    const auto cliqueHolding = [&](const std::vector<std::size_t>& nodes) {
        return m_places[steps[firstStepOf(nodes, stepOf)].node].clique;
    };
    for (std::size_t index = 0; index < m_cliques.size(); ++index) {
        if (m_cliques[index].separator.empty())
            continue;
        const std::size_t parent = cliqueHolding(m_cliques[index].separator);
        m_cliques[index].parent = parent;
        m_cliques[index].fromParent = Projection(variables[parent], m_cliques[index].separator, stateCounts);
        m_cliques[parent].children.push_back(index);
    }
    for (std::size_t node = 0; node < network.size(); ++node) {
        const std::vector<std::size_t> family = familyOf(network, node);
        const std::size_t clique = cliqueHolding(family);
        m_homes[node] = {clique, Projection(variables[clique], family, stateCounts)};
    }
}

} // namespace thymus
