#pragma once

#include "core/base/json.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thymus {

/// A place in a node's states.
using State = std::int16_t;
inline constexpr State unknownState = -1;

inline constexpr std::size_t maxNetworkNodes = 5'000;
inline constexpr std::size_t maxNodeStates = 1'000;
inline constexpr std::size_t maxNodeParents = 24;
/// Of all the tables of a network together.
inline constexpr std::size_t maxTableCells = std::size_t{1} << 23;
inline constexpr double maxCoordinate = 1e7;

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

struct NetworkNode {
    std::string name;
    std::vector<std::string> states;
    std::vector<std::size_t> parents = {};
    /// A row of probabilities for each combination of the parents' states. The last parent changes fastest.
    std::vector<double> table = {};
    /// For a node that stands for a number: the rising limits between its states.
    std::vector<double> cuts = {};
    /// Where its centre is drawn.
    std::optional<Point> position = {};

    std::size_t rowCount() const { return table.size() / states.size(); }
    std::span<double> row(std::size_t index) { return std::span(table).subspan(index * states.size(), states.size()); }
    std::span<const double> row(std::size_t index) const
    {
        return std::span(table).subspan(index * states.size(), states.size());
    }
    /// The exact name, or else the only one that differs in case or padding. Throws an `Error` that lists them.
    State stateNamed(std::string_view state) const;

    bool operator==(const NetworkNode&) const = default;
};

/// The parents of each node.
using Arcs = std::vector<std::vector<std::size_t>>;

/// A discrete Bayesian network, as a value. Functions that take one expect it to pass `check`.
struct Network {
    std::string name;
    std::vector<NetworkNode> nodes;

    std::size_t size() const { return nodes.size(); }
    std::size_t arcCount() const;
    Arcs arcs() const;
    std::vector<std::size_t> stateCounts() const;
    /// As `NetworkNode::stateNamed`.
    std::size_t nodeNamed(std::string_view node) const;

    /// The cells that the node's table needs. Throws `Error` past the limits.
    std::size_t tableSize(std::size_t node) const;
    /// Throws `Error` unless `count` numbers fill the node's table.
    void requireTableSize(std::size_t node, std::size_t count) const;
    /// The parents' states in a row of the node's table.
    std::vector<State> parentStates(std::size_t node, std::size_t row) const;
    /// The same in words, such as "Flu = yes, Allergy = no".
    std::string rowName(std::size_t node, std::size_t row) const;
    /// Parents come before their children. Throws an `Error` that spells out a cycle.
    std::vector<std::size_t> order() const;

    /// Throws an `Error` that names the first fault in the names, arcs or sizes.
    void checkStructure() const;
    /// Checks the tables too.
    void check() const;
    /// With these arcs and uniform tables.
    Network withArcs(const Arcs& arcs) const;

    Json toJson() const;
    static Network fromJson(const Json& json);

    bool operator==(const Network&) const = default;
};

/// Scales to a sum of 1. Zeros become uniform.
void normalise(std::span<double> row);

} // namespace thymus
