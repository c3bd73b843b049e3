#pragma once

#include "core/network/network.h"

#include <functional>
#include <map>

// What BIF and XMLBIF have in common.
namespace thymus {

/// A network while a file declares it. Each step throws an `Error` without a place, which the parser adds.
class NetworkDraft {
public:
    void setName(std::string name) { m_network.name = std::move(name); }
    /// A property is "key = value". Unknown or damaged ones are passed over.
    void addNode(NetworkNode node, std::vector<std::string> properties);
    /// Gives the child its parents and a table of NaNs, and returns its index.
    std::size_t addFamily(const std::string& child, const std::vector<std::string>& parents);

    const Network& network() const { return m_network; }
    NetworkNode& node(std::size_t index) { return m_network.nodes[index]; }
    /// Scales rows that rounding has moved off 1, applies the properties, and checks the whole.
    Network finish();

private:
    std::size_t indexOf(const std::string& name) const;

    Network m_network;
    std::vector<std::vector<std::string>> m_properties;
    std::map<std::string, std::size_t> m_indices;
    std::size_t m_cells = 0;
};

/// Throws `Error` unless the word is a number.
double probabilityIn(std::string_view word);

/// A network under names that a format can hold.
struct PortableNetwork {
    /// `spell` gives a name's form in the file; clashes get a number. `isState` tells states from nodes.
    PortableNetwork(Network original, const std::function<std::string(const std::string&, bool isState)>& spell);

    Network network;
    /// For each node: its position, its cuts, and the names that were changed.
    std::vector<std::vector<std::string>> properties;
};

std::string joinedNumbers(std::span<const double> numbers, std::string_view separator);

} // namespace thymus
