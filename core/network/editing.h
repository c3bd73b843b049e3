#pragma once

#include "core/network/network.h"

// Each change gives a valid network whose tables say as nearly as possible what they said before, or throws an
// `Error` that gives the reason.
namespace thymus {

/// The new node comes last, with uniform probabilities.
Network withNode(Network network, NetworkNode node);
Network withoutNode(Network network, std::size_t node);

/// The child's rows are repeated for each state of the new parent.
Network withArc(Network network, std::size_t parent, std::size_t child);
/// The child's rows are averaged over the states of the parent.
Network withoutArc(Network network, std::size_t parent, std::size_t child);

/// Adds, removes, renames or reorders states. `sources` holds each new state's former place, or `unknownState`.
Network withStates(Network network, std::size_t node, std::vector<std::string> states,
                   const std::vector<State>& sources);

/// Sets one probability and scales the rest of its row to make up 1.
Network withProbability(Network network, std::size_t node, std::size_t row, std::size_t state, double probability);

/// Only these nodes and their ancestors, which is all that a question about them needs.
Network ancestralPart(const Network& network, std::vector<std::size_t> nodes);

} // namespace thymus
