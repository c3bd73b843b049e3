#pragma once

#include "core/learners/immune/affinity.h"

namespace thymus {

struct ImmuneOptions {
    /// `Paper` moves each antibody along its line to the memory cell, so clones of that cell stand still.
    enum class Mutation { Differential, Paper };

    Affinity affinity = Affinity::LogLikelihood;
    Mutation mutation = Mutation::Differential;
    int population = 50;
    int generations = 150;
    /// Ends the search after this many generations that gain less than `tolerance` in all; 0 never does.
    int patience = 15;
    double tolerance = 1e-4;
    /// The share of the population that clones of the memory cell replace in each generation.
    double cloneShare = 0.1;
    double maxWeight = 1.5;
};

struct ImmuneResult {
    /// The memory cell's.
    std::vector<double> weights;
    int generations = 0;
};

/// Sees the population, best first, from generation 0 on.
using GenerationWatcher = std::function<void(int generation, std::span<const Antibody> population)>;

/// Clonal selection of weight vectors. The first population is `starts`, filled up at random.
ImmuneResult immuneSearch(const AffinityMeter& meter, std::size_t terms, std::vector<std::vector<double>> starts,
                          const ImmuneOptions& options, const GenerationWatcher& watcher, const RunContext& context);

} // namespace thymus
