#include "core/learners/immune/immune_search.h"

#include "core/base/random.h"

#include <algorithm>

namespace thymus {
namespace {

class ClonalSelection {
public:
    ClonalSelection(const AffinityMeter& meter, const ImmuneOptions& options, const RunContext& context)
        : m_meter(meter), m_options(options), m_context(context), m_random(context.seed())
    {
    }

    std::span<const Antibody> population() const { return m_population; }

    void start(std::size_t terms, std::vector<std::vector<double>> starts)
    {
        starts.resize(m_options.population);
        for (std::vector<double>& weights : starts) {
            while (weights.size() < terms)
                weights.push_back(1 - m_random.uniform());
            clampWeights(weights);
            m_population.push_back({std::move(weights)});
        }
        m_meter.measure(m_population, {}, m_context);
        m_mutants = m_population;
        rank();
    }

    void advance()
    {
        const auto clones = static_cast<std::size_t>(m_options.cloneShare * m_options.population);
        std::fill(m_population.end() - static_cast<std::ptrdiff_t>(clones), m_population.end(), m_population.front());
        for (std::size_t index = 0; index < m_population.size(); ++index) {
            m_context.throwIfStopped();
            std::vector<double>& weights = m_mutants[index].weights = m_population[index].weights;
            if (m_options.mutation == ImmuneOptions::Mutation::Paper)
                mutateAsPublished(weights, m_meter.readable(m_population[index].fitness));
            else
                mutateByDifferences(weights);
            clampWeights(weights);
        }
        m_meter.measure(m_mutants, m_population, m_context);
        for (std::size_t index = 0; index < m_population.size(); ++index) {
            if (m_mutants[index].fitness > m_population[index].fitness)
                std::swap(m_mutants[index], m_population[index]);
        }
        rank();
    }

private:
    void rank() { std::ranges::stable_sort(m_population, std::greater(), &Antibody::fitness); }

    void clampWeights(std::vector<double>& weights) const
    {
        for (double& weight : weights)
            weight = std::clamp(weight, 0.0, m_options.maxWeight);
    }

    /// v = w + (1 - f(w)) N(0, 1) (m - w)
    void mutateAsPublished(std::vector<double>& weights, double affinity)
    {
        const std::vector<double>& memory = m_population.front().weights;
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += (1 - affinity) * m_random.normal() * (memory[term] - weights[term]);
    }

    /// v = w + F (e - w) + F (a - b) + noise, where e is among the best fifth and a and b are any two.
    void mutateByDifferences(std::vector<double>& weights)
    {
        const auto oneOf = [&](std::size_t best) -> const std::vector<double>& {
            return m_population[m_random.below(best)].weights;
        };
        const std::vector<double>& elite = oneOf((m_population.size() + 4) / 5);
        const std::vector<double>& a = oneOf(m_population.size());
        const std::vector<double>& b = oneOf(m_population.size());
        const double pull = m_random.uniform(0.3, 0.9);
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += pull * (elite[term] - weights[term] + a[term] - b[term]);
        // Some mutants leap and others refine.
        const double reach = 0.4 * std::pow(0.1, m_random.uniform());
        const std::size_t changes = 3;
        for (std::size_t change = 0; change < changes && !weights.empty(); ++change) {
            const std::size_t term = m_random.below(weights.size());
            weights[term] += reach * m_random.normal();
        }
    }

    const AffinityMeter& m_meter;
    const ImmuneOptions& m_options;
    const RunContext& m_context;
    Random m_random;
    std::vector<Antibody> m_population;
    std::vector<Antibody> m_mutants;
};

} // namespace

ImmuneResult immuneSearch(const AffinityMeter& meter, std::size_t terms, std::vector<std::vector<double>> starts,
                          const ImmuneOptions& options, const GenerationWatcher& watcher, const RunContext& context)
{
    ClonalSelection search(meter, options, context);
    search.start(terms, std::move(starts));
    double levelToBeat = -std::numeric_limits<double>::infinity();
    int lastGain = 0;
    for (int generation = 0;; ++generation) {
        if (watcher)
            watcher(generation, search.population());
        const Antibody& memory = search.population().front();
        // Relative for the likelihood, which can start very near to 0 on the readable scale.
        if (memory.fitness >= levelToBeat) {
            levelToBeat = memory.fitness + options.tolerance;
            lastGain = generation;
        }
        const bool stalled = options.patience > 0 && generation - lastGain >= options.patience;
        if (stalled || generation == options.generations || context.shouldWrapUp())
            return {memory.weights, generation};
        search.advance();
    }
}

} // namespace thymus
