#pragma once

#include "core/base/run_context.h"
#include "core/network/observations.h"

namespace thymus {

/// The search takes time in proportion to the square of this.
inline constexpr std::size_t maxSearchNodes = 500;
/// The search uses a sample of this size: more rows seldom change which arcs are chosen.
inline constexpr std::size_t maxSearchRows = 100'000;

enum class Structure {
    /// No arcs.
    None,
    /// The class is the only parent of every other node.
    NaiveBayes,
    /// And the other nodes form a tree (Friedman, Geiger and Goldszmidt, 1997).
    Tan,
    /// Naive Bayes, with further arcs found by hill climbing.
    Augmented,
    /// Any arcs, found by hill climbing.
    Free,
};

struct StructureOptions {
    Structure structure = Structure::Free;
    /// The node of the class, for the structures that are built around it.
    std::optional<std::size_t> classNode = {};
    /// For hill climbing.
    std::size_t maxParents = 3;
    /// The weakest arcs that hill climbing found are dropped until the junction tree is this small.
    std::size_t maxCliqueCells = std::size_t{1} << 18;
};

/// The maximum spanning tree of I(A; B | given) (Chow and Liu, 1968) over every node but `given`, as each node's
/// parent. Each pair counts the rows in which it is known.
std::vector<std::optional<std::size_t>> spanningTree(const Observations& rows, std::span<const std::size_t> stateCounts,
                                                     std::optional<std::size_t> given, std::size_t root,
                                                     const RunContext& context);

/// The same nodes with new arcs, and tables counted from the rows in which each family is known: a start for EM.
Network learnStructure(const Network& nodes, const Observations& rows, const StructureOptions& options,
                       const RunContext& context);

} // namespace thymus
