#pragma once

#include "core/base/run_context.h"
#include "core/network/junction_tree.h"
#include "core/network/observations.h"

namespace thymus {

/// Rows `begin` up to `end` of some observations.
struct RowRange {
    const Observations& rows;
    std::size_t begin;
    std::size_t end;
};

/// A state or `unknownState` for each node.
using NodeEvidence = std::vector<State>;

struct Beliefs {
    /// For each node, the probability of each state.
    std::vector<std::vector<double>> nodes;
    double logEvidence = 0;
};

/// Exact inference in one network. Immutable; callers split rows over threads. Several rows pass through the
/// junction tree side by side, so that every operation is a short loop that the compiler turns into vector code.
class Inference {
public:
    /// Throws `Error` if the network is too dense.
    explicit Inference(const Network& network);
    /// For a network with the arcs that the tree was made from.
    Inference(std::shared_ptr<const JunctionTree> tree, const Network& network);

    /// The work for one row grows with this.
    std::size_t cellCount() const { return m_potentials.size(); }
    /// Throws `Error` if the evidence is impossible.
    Beliefs beliefs(const NodeEvidence& evidence) const;

    /// Writes for each row the posteriors of `nodes`, one after another; zeros if the row is impossible.
    /// Returns ln P(row) for each row.
    std::vector<double> posteriors(RowRange range, std::span<const std::size_t> nodes, std::span<double> chances,
                                   const RunContext& context) const;

    /// The E step: adds each row's weighted joint posterior of every family to `counts`, and returns the
    /// weighted log likelihood.
    double addExpectedCounts(RowRange range, FamilyCounts& counts, const RunContext& context) const;

    /// Replaces the unknown states by one draw from their joint posterior, on all cores.
    Observations drawCompletion(const Observations& rows, const RunContext& context) const;

private:
    std::shared_ptr<const JunctionTree> m_tree;
    /// For each clique, the product of the tables that are at home in it.
    std::vector<double> m_potentials;
};

/// The posterior of one node, from the part of the network that bears on it.
std::vector<double> queryNetwork(const Network& network, std::size_t target, const NodeEvidence& evidence);

/// Rows with every unknown state replaced by its likeliest one.
struct InferredCells {
    Observations rows;
    /// For each node and row, that state's probability; NaN where the state was observed.
    std::vector<std::vector<float>> chances;
};

InferredCells inferCells(const Network& network, const Observations& rows, const RunContext& context);

} // namespace thymus
