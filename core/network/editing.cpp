#include "core/network/editing.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// A table seen as [outer][state of one variable][inner].
struct TableAxis {
    std::size_t states = 1;
    std::size_t inner = 1;
};

TableAxis axisOfParent(const Network& network, std::size_t parent, std::size_t child)
{
    TableAxis axis{network.nodes[parent].states.size(), network.nodes[child].states.size()};
    for (auto later = network.nodes[child].parents.rbegin(); *later != parent; ++later)
        axis.inner *= network.nodes[*later].states.size();
    return axis;
}

/// Rebuilds a table along one axis. A state with no source gets the mean over the former states.
std::vector<double> resampled(const std::vector<double>& table, TableAxis axis, const std::vector<State>& sources)
{
    std::vector<double> result;
    for (std::size_t start = 0; start < table.size(); start += axis.states * axis.inner) {
        for (const State source : sources) {
            for (std::size_t cell = start; cell < start + axis.inner; ++cell) {
                if (source != unknownState) {
                    result.push_back(table[cell + source * axis.inner]);
                    continue;
                }
                double sum = 0;
                for (std::size_t state = 0; state < axis.states; ++state)
                    sum += table[cell + state * axis.inner];
                result.push_back(sum / static_cast<double>(axis.states));
            }
        }
    }
    return result;
}

bool hasArc(const Network& network, std::size_t parent, std::size_t child)
{
    return std::ranges::count(network.nodes[child].parents, parent) > 0;
}

} // namespace

Network withNode(Network network, NetworkNode node)
{
    node.parents.clear();
    node.table.assign(node.states.size(), 0);
    normalise(node.table);
    network.nodes.push_back(std::move(node));
    network.checkStructure();
    return network;
}

Network withoutNode(Network network, std::size_t node)
{
    for (std::size_t child = 0; child < network.size(); ++child)
        network = withoutArc(std::move(network), node, child);
    network.nodes.erase(network.nodes.begin() + static_cast<std::ptrdiff_t>(node));
    for (NetworkNode& other : network.nodes) {
        for (std::size_t& parent : other.parents)
            parent -= parent > node ? 1 : 0;
    }
    return network;
}

Network withArc(Network network, std::size_t parent, std::size_t child)
{
    NetworkNode& node = network.nodes[child];
    if (hasArc(network, parent, child))
        throw Error(phrase("There is already an arc from %1 to %2.", network.nodes[parent].name, node.name));
    node.parents.push_back(parent);
    network.checkStructure();
    node.table =
        resampled(node.table, {1, node.states.size()}, std::vector<State>(network.nodes[parent].states.size()));
    return network;
}

Network withoutArc(Network network, std::size_t parent, std::size_t child)
{
    if (hasArc(network, parent, child)) {
        NetworkNode& node = network.nodes[child];
        node.table = resampled(node.table, axisOfParent(network, parent, child), {unknownState});
        std::erase(node.parents, parent);
    }
    return network;
}

Network withStates(Network network, std::size_t node, std::vector<std::string> states,
                   const std::vector<State>& sources)
{
    NetworkNode& changed = network.nodes[node];
    const std::size_t before = changed.states.size();
    if (sources.size() != before || !std::ranges::is_sorted(sources))
        changed.cuts.clear();
    changed.states = std::move(states);
    network.checkStructure();

    changed.table = resampled(changed.table, {before, 1}, sources);
    for (std::size_t row = 0; sources.size() != before && row < changed.rowCount(); ++row)
        normalise(changed.row(row));
    for (std::size_t child = 0; child < network.size(); ++child) {
        if (hasArc(network, node, child)) {
            std::vector<double>& table = network.nodes[child].table;
            table = resampled(table, {before, axisOfParent(network, node, child).inner}, sources);
        }
    }
    return network;
}

Network withProbability(Network network, std::size_t node, std::size_t row, std::size_t state, double probability)
{
    const std::span<double> cells = network.nodes[node].row(row);
    if (!(probability >= 0 && probability <= 1))
        throw Error(phrase("A probability lies between 0 and 1."));
    if (cells.size() == 1)
        return network;
    // Filling a row from left to right must leave the earlier entries as they were typed, so the later ones
    // give way first.
    const auto rescale = [](std::span<double> part, double total) {
        normalise(part);
        for (double& cell : part)
            cell *= total;
    };
    const std::span<double> earlier = cells.first(state);
    const std::span<double> later = cells.subspan(state + 1);
    const double left = 1 - probability - std::accumulate(earlier.begin(), earlier.end(), 0.0);
    cells[state] = probability;
    rescale(later, std::max(left, 0.0));
    if (later.empty() || left < 0)
        rescale(earlier, 1 - probability);
    return network;
}

Network ancestralPart(const Network& network, std::vector<std::size_t> nodes)
{
    std::vector<bool> kept(network.size());
    while (!nodes.empty()) {
        const std::size_t node = nodes.back();
        nodes.pop_back();
        if (!kept[node])
            nodes.insert(nodes.end(), network.nodes[node].parents.begin(), network.nodes[node].parents.end());
        kept[node] = true;
    }
    Network part{network.name, {}};
    std::vector<std::size_t> place(network.size());
    for (std::size_t node = 0; node < network.size(); ++node) {
        place[node] = part.size();
        if (kept[node])
            part.nodes.push_back(network.nodes[node]);
    }
    for (NetworkNode& node : part.nodes) {
        for (std::size_t& parent : node.parents)
            parent = place[parent];
    }
    return part;
}

} // namespace thymus
