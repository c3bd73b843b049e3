#include "tests/support/networks.h"

#include "core/network/files/network_file.h"
#include "core/network/sampling.h"
#include "tests/support/tables.h"

#include <algorithm>
#include <numeric>

namespace thymus::test {

Network randomNetwork(std::size_t nodes, double density, std::uint64_t seed)
{
    Random random(seed);
    std::vector<std::size_t> order(nodes);
    std::iota(order.begin(), order.end(), std::size_t{0});
    random.shuffle(order);
    Network network{"random", {}};
    Arcs arcs(nodes);
    for (std::size_t index = 0; index < nodes; ++index) {
        std::vector<std::string> states{"a", "b", "c"};
        states.resize(random.below(12) == 0 ? 1 : 2 + random.below(2));
        network.nodes.push_back({"n" + std::to_string(index), states});
        for (std::size_t earlier = 0; earlier < index && arcs[order[index]].size() < 3; ++earlier) {
            if (random.uniform() < density)
                arcs[order[index]].push_back(order[earlier]);
        }
    }
    network = network.withArcs(arcs);
    randomiseTables(network, random);
    return network;
}

Network sinusNetwork()
{
    return readNetwork(sourceFile("resources/samples/sinus.bif"));
}

void enumerate(const Network& network, const NodeEvidence& evidence,
               const std::function<void(const std::vector<State>&, double)>& visit)
{
    if (const auto open = std::ranges::find(evidence, unknownState); open != evidence.end()) {
        const std::size_t node = open - evidence.begin();
        NodeEvidence fuller = evidence;
        for (fuller[node] = 0; fuller[node] < std::ssize(network.nodes[node].states); ++fuller[node])
            enumerate(network, fuller, visit);
        return;
    }
    double chance = 1;
    for (std::size_t node = 0; node < network.size(); ++node) {
        std::size_t row = 0;
        for (const std::size_t parent : network.nodes[node].parents)
            row = row * network.nodes[parent].states.size() + evidence[parent];
        chance *= network.nodes[node].row(row)[evidence[node]];
    }
    visit(evidence, chance);
}

Beliefs enumeratedBeliefs(const Network& network, const NodeEvidence& evidence)
{
    Beliefs beliefs;
    for (const NetworkNode& node : network.nodes)
        beliefs.nodes.emplace_back(node.states.size());
    double total = 0;
    enumerate(network, evidence, [&](const std::vector<State>& states, double chance) {
        total += chance;
        for (std::size_t node = 0; node < states.size(); ++node)
            beliefs.nodes[node][states[node]] += chance;
    });
    for (std::vector<double>& chances : beliefs.nodes)
        normalise(chances);
    beliefs.logEvidence = std::log(total);
    return beliefs;
}

double largestTableGap(const Network& a, const Network& b)
{
    double gap = 0;
    for (std::size_t node = 0; node < a.size(); ++node) {
        for (std::size_t cell = 0; cell < a.nodes[node].table.size(); ++cell)
            gap = std::max(gap, std::abs(a.nodes[node].table[cell] - b.nodes[node].table.at(cell)));
    }
    return gap;
}

} // namespace thymus::test
