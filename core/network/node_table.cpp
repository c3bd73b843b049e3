#include "core/network/node_table.h"

#include "core/base/text.h"

namespace thymus {

Table nodeTable(const Network& network, std::size_t node)
{
    const NetworkNode& own = network.nodes[node];
    Table table{{}, {}, {}, own.parents.size()};
    for (const std::size_t parent : own.parents)
        table.header.push_back(network.nodes[parent].name);
    table.title = own.parents.empty() ? phrase("Probabilities of %1", own.name)
                                      : phrase("Probabilities of %1 given %2", own.name, joined(table.header));
    for (const std::string& state : own.states)
        table.header.push_back(phrase("P(%1)", state));
    for (std::size_t row = 0; row < own.rowCount(); ++row) {
        std::vector<std::string>& cells = table.rows.emplace_back();
        const auto states = network.parentStates(node, row);
        for (std::size_t place = 0; place < own.parents.size(); ++place)
            cells.push_back(network.nodes[own.parents[place]].states[states[place]]);
        for (const double probability : own.row(row))
            cells.push_back(formatSignificant(probability, 6));
    }
    return table;
}

std::vector<Table> nodeTables(const Network& network)
{
    std::vector<Table> tables;
    tables.reserve(network.size());
    for (std::size_t node = 0; node < network.size(); ++node)
        tables.push_back(nodeTable(network, node));
    return tables;
}

} // namespace thymus
