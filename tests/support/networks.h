#pragma once

#include "core/network/inference.h"

#include <functional>

// Small networks for tests, and inference by enumeration to compare with.
namespace thymus::test {

/// Each earlier node is a parent with chance `density`, up to three. The nodes are not in the order of the arcs.
Network randomNetwork(std::size_t nodes, double density, std::uint64_t seed);
/// From resources/samples.
Network sinusNetwork();

/// Calls `visit` with every full assignment that agrees with the evidence, and its probability.
void enumerate(const Network& network, const NodeEvidence& evidence,
               const std::function<void(const std::vector<State>&, double)>& visit);
Beliefs enumeratedBeliefs(const Network& network, const NodeEvidence& evidence);

/// Between two networks with the same arcs.
double largestTableGap(const Network& a, const Network& b);

} // namespace thymus::test
