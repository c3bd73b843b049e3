#pragma once

#include "core/base/random.h"
#include "core/learners/immune/affinity.h"
#include "core/learners/immune/weight_bounds.h"

namespace thymus {

struct SearchRecord;

enum class Optimiser { Immune, Genetic, Swarm, Differential };

struct SearchOptions {
    /// `Paper` moves each antibody along its line to the memory cell, so clones of that cell stand still.
    enum class Mutation { Differential, Paper };

    Optimiser optimiser = Optimiser::Immune;
    Affinity affinity = Affinity::LogLikelihood;
    int population = 50;
    int generations = 150;
    /// Ends the search after this many generations that gain less than `tolerance` in all; 0 never does.
    int patience = 15;
    double tolerance = 1e-4;
    double maxWeight = 1.5;

    /// The chance that a weight gets noise; 0 for the method's own. Immune and genetic.
    double mutationRate = 0;
    /// Multiplies the noise.
    double mutationStrength = 1;
    Mutation mutation = Mutation::Differential;
    /// The share of the population that clones of the memory cell replace in each generation.
    double cloneShare = 0.1;
    /// Genetic and differential.
    double crossover = 0.9;
    int tournament = 3;
    double differenceScale = 0.5;
    double inertia = 0.7298;
    double ownPull = 1.49618;
    double bestPull = 1.49618;
};

struct SearchResult {
    /// The best that was found.
    std::vector<double> weights;
    int generations = 0;
};

struct Generation {
    /// From 0.
    int number;
    /// Best first.
    std::span<const Antibody> population;
    /// Of affinity, so far. One that was estimated or lost its race counts in full.
    std::size_t evaluations;
    /// The share of the last mutants that were better than their parents; NaN at first.
    double improved;
};

using GenerationWatcher = std::function<void(const Generation&)>;

/// The loop that all optimisers share: each generation proposes a mutant for each member, measures them and selects.
class PopulationSearch {
public:
    /// All four must outlive the search.
    struct Problem {
        const AffinityMeter& meter;
        const WeightBounds& bounds;
        const SearchOptions& options;
        const RunContext& context;
    };

    explicit PopulationSearch(const Problem& problem);
    virtual ~PopulationSearch() = default;

    /// The first population is `starts`, filled up at random.
    SearchResult run(std::vector<std::vector<double>> starts, const GenerationWatcher& watcher,
                     SearchRecord* record = nullptr);

protected:
    /// Sets the weights of each mutant, within the bounds.
    virtual void propose() = 0;
    /// Otherwise the mutants replace all but the best member.
    virtual bool keepsBetterParents() const { return true; }
    virtual const Antibody& parentOf(std::size_t mutant) const { return m_population[mutant]; }
    /// Where the move to a mutant began.
    virtual const std::vector<double>& originOf(std::size_t mutant) const { return parentOf(mutant).weights; }
    /// The members have been ranked: place i now holds the one from `order[i]`.
    virtual void reorder(std::span<const std::size_t> /*order*/) {}

    const SearchOptions& options() const { return m_problem.options; }
    const WeightBounds& bounds() const { return m_problem.bounds; }
    Random& random() { return m_random; }
    /// Best first.
    std::vector<Antibody>& population() { return m_population; }
    const std::vector<Antibody>& population() const { return m_population; }
    std::vector<double>& mutant(std::size_t index) { return m_mutants[index].weights; }
    void measure(std::span<Antibody> antibodies, std::span<const Antibody> parents = {});
    double readable(double fitness) const { return m_problem.meter.readable(fitness); }

private:
    void start(std::vector<std::vector<double>> starts);
    /// Gives the share of the mutants that beat their parents.
    double advance(SearchRecord* record);
    void rank();

    Problem m_problem;
    Random m_random;
    std::vector<Antibody> m_population;
    std::vector<Antibody> m_mutants;
    std::size_t m_evaluations = 0;
    /// Empty unless affinities are estimated. The best member's is always exact.
    std::vector<double> m_missedSlope;
};

/// Of the kind that the options name.
std::unique_ptr<PopulationSearch> makeSearch(const PopulationSearch::Problem& problem);

} // namespace thymus
