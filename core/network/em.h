#pragma once

#include "core/base/parameters.h"
#include "core/base/run_context.h"
#include "core/network/observations.h"

namespace thymus {

struct EmOptions {
    /// The first start is the network's own tables and the others are random. 0 chooses: 10 starts if a node is
    /// hidden, and otherwise 3.
    int restarts = 0;
    int iterations = 500;
    /// A start ends once an iteration gains less than this for each row. At 0 it never ends early.
    double tolerance = 1e-6;
    /// Added to every count.
    double alpha = 1;

    static constexpr int maxRestarts = 100;
    static constexpr int maxIterations = 100'000;
    static constexpr double maxAlpha = 1e6;

    void declare(Parameters& parameters);
};

struct EmResult {
    Network network;
    /// Of the rows, under `network`.
    double logLikelihood = 0;
    /// Of the start that was kept.
    int iterations = 0;
    bool converged = true;
    std::size_t keptStart = 0;
    /// Where each start ended.
    std::vector<double> logLikelihoods = {};

    /// A sentence on how it went.
    std::string summary() const;
};

/// Learns the tables by expectation maximisation (Dempster, Laird and Rubin, 1977; Lauritzen, 1995), or by counting
/// if every cell is known. The starts advance together on all cores, and the trace has a series for each. A hidden
/// node's states come out in the order that best matches the network's own tables.
EmResult learnTables(const Network& network, const Observations& rows, const EmOptions& options,
                     const RunContext& context);

} // namespace thymus
