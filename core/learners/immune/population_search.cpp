#include "core/learners/immune/population_search.h"

#include "core/learners/immune/optimisers.h"
#include "core/learners/immune/search_record.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// 64 MB.
constexpr std::size_t maxRecordedWeights = 16'000'000;
/// The slope that a sample misses changes slowly, and takes all rows to find.
constexpr int generationsPerSlope = 4;

} // namespace

PopulationSearch::PopulationSearch(const Problem& problem) : m_problem(problem), m_random(problem.context.seed()) {}

SearchResult PopulationSearch::run(std::vector<std::vector<double>> starts, const GenerationWatcher& watcher,
                                   SearchRecord* record)
{
    start(std::move(starts));
    double levelToBeat = -std::numeric_limits<double>::infinity();
    double improved = missingNumber;
    int lastGain = 0;
    for (int generation = 0;; ++generation) {
        if (watcher)
            watcher({generation, m_population, m_evaluations, improved});
        const Antibody& best = m_population.front();
        // Relative for the likelihood, which can start very near to 0 on the readable scale.
        if (best.fitness >= levelToBeat) {
            levelToBeat = best.fitness + options().tolerance;
            lastGain = generation;
        }
        if (record != nullptr) {
            SearchRecord::Step& step = record->steps.emplace_back();
            for (const Antibody& antibody : m_population)
                step.population.push_back(
                    {{antibody.weights.begin(), antibody.weights.end()}, readable(antibody.fitness)});
            if (3 * record->steps.size() * m_population.size() * (8 + best.weights.size()) > maxRecordedWeights)
                record = nullptr;
        }
        const bool stalled = options().patience > 0 && generation - lastGain >= options().patience;
        if (stalled || generation == options().generations || m_problem.context.shouldWrapUp())
            return {best.weights, generation};
        if (generation % generationsPerSlope == 0 && m_problem.meter.canEstimate())
            m_missedSlope = m_problem.meter.missedSlope(best.weights, m_problem.context);
        improved = advance(record);
    }
}

void PopulationSearch::start(std::vector<std::vector<double>> starts)
{
    starts.resize(options().population);
    for (std::vector<double>& weights : starts) {
        for (std::size_t term = weights.size(); term < bounds().size(); ++term)
            weights.push_back(bounds().lower[term] + std::min(1.0, bounds().range(term)) * (1 - m_random.uniform()));
        bounds().clamp(weights);
        m_population.push_back({std::move(weights)});
    }
    measure(m_population);
    m_mutants = m_population;
    rank();
}

void PopulationSearch::measure(std::span<Antibody> antibodies, std::span<const Antibody> parents)
{
    if (m_missedSlope.empty())
        m_problem.meter.measure(antibodies, parents, m_problem.context);
    else
        m_problem.meter.estimate(antibodies, m_population.front(), m_missedSlope, m_problem.context);
    m_evaluations += antibodies.size();
}

double PopulationSearch::advance(SearchRecord* record)
{
    m_problem.context.throwIfStopped();
    propose();
    // The best member is not measured again where it stays in any case.
    const std::size_t first = keepsBetterParents() ? 0 : 1;
    measure(std::span(m_mutants).subspan(first), keepsBetterParents() ? m_population : std::span<const Antibody>());
    if (!m_missedSlope.empty())
        m_problem.meter.confirm(std::span(m_mutants).subspan(first), m_population.front().fitness, m_problem.context);
    std::vector<bool> better(m_mutants.size());
    for (std::size_t index = first; index < m_mutants.size(); ++index) {
        const Antibody& mutant = m_mutants[index];
        better[index] = mutant.fitness > parentOf(index).fitness;
        if (record != nullptr) {
            record->steps.back().moves.push_back({{originOf(index).begin(), originOf(index).end()},
                                                  {mutant.weights.begin(), mutant.weights.end()},
                                                  better[index]});
        }
    }
    for (std::size_t index = first; index < m_mutants.size(); ++index) {
        if (better[index] || !keepsBetterParents())
            std::swap(m_mutants[index], m_population[index]);
    }
    rank();
    return static_cast<double>(std::ranges::count(better, true)) / static_cast<double>(m_mutants.size() - first);
}

void PopulationSearch::rank()
{
    std::vector<std::size_t> order(m_population.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [this](std::size_t index) { return m_population[index].fitness; });
    m_population = inOrder(std::move(m_population), order);
    reorder(order);
}

std::unique_ptr<PopulationSearch> makeSearch(const PopulationSearch::Problem& problem)
{
    switch (problem.options.optimiser) {
    case Optimiser::Genetic:
        return makeGeneticAlgorithm(problem);
    case Optimiser::Swarm:
        return makeParticleSwarm(problem);
    case Optimiser::Differential:
        return makeDifferentialEvolution(problem);
    case Optimiser::Immune:
        break;
    }
    return makeClonalSelection(problem);
}

} // namespace thymus
