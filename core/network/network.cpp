#include "core/network/network.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/data/finding.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace thymus {
namespace {

/// Every node that could not be ordered has such a parent, so walking up from one must come round.
[[noreturn]] void refuseCycle(const Network& network, const std::vector<std::size_t>& waiting)
{
    const auto isWaiting = [&](std::size_t node) { return waiting[node] > 0; };
    std::size_t node = 0;
    while (!isWaiting(node))
        ++node;
    std::vector<std::size_t> walk;
    while (std::ranges::find(walk, node) == walk.end()) {
        walk.push_back(node);
        node = *std::ranges::find_if(network.nodes[node].parents, isWaiting);
    }
    std::vector<std::string> names{network.nodes[node].name};
    for (auto step = walk.rbegin(); *step != node; ++step)
        names.push_back(network.nodes[*step].name);
    names.push_back(network.nodes[node].name);
    throw Error(phrase("The arcs form a cycle: %1. Remove or reverse one of them.", joined(names, " → ")));
}

void checkStates(const NetworkNode& node)
{
    if (node.states.empty() || node.states.size() > maxNodeStates)
        throw Error(phrase("%1 has %2 states, but a node has 1 to %3.", node.name, node.states.size(), maxNodeStates));
    std::set<std::string_view> seen;
    for (const std::string& state : node.states) {
        if (state.empty())
            throw Error(phrase("A state of %1 has no name.", node.name));
        if (!seen.insert(state).second)
            throw Error(phrase("%1 has two states called \"%2\".", node.name, state));
    }
    const bool rising = std::ranges::adjacent_find(node.cuts, std::greater_equal()) == node.cuts.end();
    if (!node.cuts.empty() && (!rising || node.cuts.size() >= node.states.size()))
        throw Error(phrase("The cut points of %1 must rise, and be fewer than its states.", node.name));
}

void checkTable(const Network& network, std::size_t index)
{
    const NetworkNode& node = network.nodes[index];
    network.requireTableSize(index, node.table.size());
    for (std::size_t row = 0; row < node.rowCount(); ++row) {
        const auto cells = node.row(row);
        const double sum = std::accumulate(cells.begin(), cells.end(), 0.0);
        if (std::ranges::min(cells) >= 0 && std::abs(sum - 1) < 1e-9)
            continue;
        const std::string where =
            node.parents.empty() ? node.name : phrase("%1 given %2", node.name, network.rowName(index, row));
        if (std::ranges::min(cells) < 0)
            throw Error(phrase("A probability of %1 is negative.", where));
        throw Error(phrase("The probabilities of %1 add up to %2, not to 1.", where, sum));
    }
}

} // namespace

void normalise(std::span<double> row)
{
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& cell : row)
        cell = sum > 0 ? cell / sum : 1 / static_cast<double>(row.size());
}

State NetworkNode::stateNamed(std::string_view state) const
{
    if (const auto index = findName(states, state))
        return static_cast<State>(*index);
    throw Error(phrase("%1 has no state \"%2\". Its states are %3.", name, state, listedBriefly(states)));
}

std::size_t Network::arcCount() const
{
    std::size_t count = 0;
    for (const NetworkNode& node : nodes)
        count += node.parents.size();
    return count;
}

Arcs Network::arcs() const
{
    Arcs parents(size());
    std::ranges::transform(nodes, parents.begin(), &NetworkNode::parents);
    return parents;
}

std::vector<std::size_t> Network::stateCounts() const
{
    std::vector<std::size_t> counts(size());
    std::ranges::transform(nodes, counts.begin(), [](const NetworkNode& node) { return node.states.size(); });
    return counts;
}

std::size_t Network::nodeNamed(std::string_view node) const
{
    std::vector<std::string> names(size());
    std::ranges::transform(nodes, names.begin(), &NetworkNode::name);
    if (const auto index = findName(names, node))
        return *index;
    throw Error(phrase("The network has no node \"%1\". Its nodes are %2.", node, listedBriefly(names)));
}

std::size_t Network::tableSize(std::size_t node) const
{
    std::size_t cells = nodes[node].states.size();
    for (const std::size_t parent : nodes[node].parents)
        cells = std::min(cells * nodes[parent].states.size(), maxTableCells + 1);
    if (cells > maxTableCells || nodes[node].parents.size() > maxNodeParents) {
        throw Error(phrase("%1 has too many parents: a node may have %2, and its table %3 numbers.", nodes[node].name,
                           maxNodeParents, maxTableCells));
    }
    return cells;
}

void Network::requireTableSize(std::size_t node, std::size_t count) const
{
    if (count != tableSize(node)) {
        throw Error(phrase("The table of %1 has %2 numbers, but needs %3: one for each state, for each combination "
                           "of its parents' states.",
                           nodes[node].name, count, tableSize(node)));
    }
}

std::vector<State> Network::parentStates(std::size_t node, std::size_t row) const
{
    const std::vector<std::size_t>& parents = nodes[node].parents;
    std::vector<State> states(parents.size());
    for (std::size_t place = parents.size(); place-- > 0;) {
        const std::size_t count = nodes[parents[place]].states.size();
        states[place] = static_cast<State>(row % count);
        row /= count;
    }
    return states;
}

std::string Network::rowName(std::size_t node, std::size_t row) const
{
    std::vector<std::string> parts;
    for (const State state : parentStates(node, row)) {
        const NetworkNode& parent = nodes[nodes[node].parents[parts.size()]];
        parts.push_back(parent.name + " = " + parent.states[state]);
    }
    return joined(parts);
}

std::vector<std::size_t> Network::order() const
{
    Arcs children(size());
    std::vector<std::size_t> waiting(size());
    std::vector<std::size_t> ordered;
    for (std::size_t node = 0; node < size(); ++node) {
        waiting[node] = nodes[node].parents.size();
        for (const std::size_t parent : nodes[node].parents)
            children[parent].push_back(node);
        if (waiting[node] == 0)
            ordered.push_back(node);
    }
    for (std::size_t next = 0; next < ordered.size(); ++next) {
        for (const std::size_t child : children[ordered[next]]) {
            if (--waiting[child] == 0)
                ordered.push_back(child);
        }
    }
    if (ordered.size() < size())
        refuseCycle(*this, waiting);
    return ordered;
}

void Network::checkStructure() const
{
    if (size() > maxNetworkNodes)
        throw Error(phrase("A network may have %1 nodes at most.", maxNetworkNodes));
    std::set<std::string_view> names;
    for (const NetworkNode& node : nodes) {
        if (node.name.empty())
            throw Error(phrase("Every node needs a name."));
        if (!names.insert(node.name).second)
            throw Error(phrase("Two nodes are called \"%1\".", node.name));
        checkStates(node);
        if (std::set(node.parents.begin(), node.parents.end()).size() < node.parents.size())
            throw Error(phrase("%1 has the same parent twice.", node.name));
    }
    order();
    std::size_t cells = 0;
    for (std::size_t node = 0; node < size(); ++node)
        cells += tableSize(node);
    if (cells > maxTableCells)
        throw Error(phrase("The tables need %1 numbers, but a network may have %2.", cells, maxTableCells));
}

void Network::check() const
{
    checkStructure();
    for (std::size_t node = 0; node < size(); ++node)
        checkTable(*this, node);
}

Network Network::withArcs(const Arcs& arcs) const
{
    Network network = *this;
    for (std::size_t node = 0; node < size(); ++node)
        network.nodes[node].parents = arcs[node];
    network.checkStructure();
    for (std::size_t node = 0; node < size(); ++node)
        network.nodes[node].table.assign(network.tableSize(node), 1 / static_cast<double>(nodes[node].states.size()));
    return network;
}

Json Network::toJson() const
{
    Json list = Json::array();
    for (const NetworkNode& node : nodes) {
        Json entry{{"name", node.name},
                   {"states", node.states},
                   {"parents", node.parents},
                   {"table", node.table},
                   {"cuts", node.cuts}};
        if (node.position)
            entry["position"] = {node.position->x, node.position->y};
        list.push_back(std::move(entry));
    }
    return {{"name", name}, {"nodes", std::move(list)}};
}

Network Network::fromJson(const Json& json)
{
    const Json& list = json.at("nodes");
    requireStored(list.is_array() && list.size() <= maxNetworkNodes, "nodes");
    Network network{json.at("name").get<std::string>(), {}};
    for (const Json& entry : list) {
        NetworkNode node{entry.at("name").get<std::string>(), entry.at("states").get<std::vector<std::string>>()};
        for (const Json& parent : entry.at("parents"))
            node.parents.push_back(storedIndex(parent, list.size()));
        node.table = storedNumbers(entry.at("table"), entry.at("table").size());
        node.cuts = storedNumbers(entry.at("cuts"), entry.at("cuts").size());
        if (entry.contains("position")) {
            const std::vector<double> place = storedNumbers(entry["position"], 2);
            requireStored(std::hypot(place[0], place[1]) < maxCoordinate, "position");
            node.position = Point{place[0], place[1]};
        }
        network.nodes.push_back(std::move(node));
    }
    network.check();
    return network;
}

} // namespace thymus
