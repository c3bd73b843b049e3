#include "core/learners/immune/immune_search.h"

#include "core/base/random.h"

#include <algorithm>
#include <numeric>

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
        const std::size_t firstClone = m_population.size() - clones;
        const bool guided = m_options.mutation == ImmuneOptions::Mutation::Differential && clones > 0 &&
                            m_population.front().weights.size() > 40;
        if (guided)
            updateHeading();
        for (std::size_t index = 0; index < m_population.size(); ++index) {
            m_context.throwIfStopped();
            std::vector<double>& weights = m_mutants[index].weights = m_population[index].weights;
            if (m_options.mutation == ImmuneOptions::Mutation::Paper)
                mutateAsPublished(weights, m_meter.readable(m_population[index].fitness));
            else if (guided && index >= firstClone)
                mutateAlongHeading(weights);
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
        constexpr std::size_t changes = 3;
        for (std::size_t change = 0; change < changes && !weights.empty(); ++change) {
            const std::size_t term = m_random.below(weights.size());
            weights[term] += reach * m_random.normal();
        }
    }

    /// Among many weights, a population's differences span too few directions. So pairs of clones of the memory
    /// cell take opposite small steps, and the steps are recombined by how much each gained.
    void updateHeading()
    {
        const std::vector<double>& memory = m_population.front().weights;
        m_scouts.resize(m_population.size() / 2 * 2);
        for (std::size_t scout = 0; scout < m_scouts.size(); scout += 2) {
            std::vector<double>& forth = m_scouts[scout].weights = memory;
            std::vector<double>& back = m_scouts[scout + 1].weights = memory;
            for (std::size_t term = 0; term < memory.size(); ++term) {
                const double draw = m_random.uniform(-1, 1);
                // Weights that rest on a bound mostly stay there, or their steep slopes would drown the others.
                const bool resting = (memory[term] <= 0 || memory[term] >= m_options.maxWeight) && std::abs(draw) > 0.2;
                const double step = resting ? 0 : std::copysign(0.02, draw);
                forth[term] += step;
                back[term] -= step;
            }
            clampWeights(forth);
            clampWeights(back);
        }
        m_meter.measure(m_scouts, {}, m_context);
        std::vector<double> slope(memory.size());
        for (std::size_t scout = 0; scout < m_scouts.size(); scout += 2) {
            const double gain = m_scouts[scout].fitness - m_scouts[scout + 1].fitness;
            for (std::size_t term = 0; term < slope.size(); ++term)
                slope[term] += gain * (m_scouts[scout].weights[term] - m_scouts[scout + 1].weights[term]);
        }
        const double size = std::sqrt(std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0) /
                                      static_cast<double>(slope.size()));
        m_heading.resize(slope.size());
        for (std::size_t term = 0; term < slope.size() && size > 0; ++term)
            m_heading[term] = 0.5 * m_heading[term] + slope[term] / size;
    }

    void mutateAlongHeading(std::vector<double>& weights)
    {
        const double stride = 0.1 * std::pow(0.01, m_random.uniform());
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += stride * m_heading[term];
    }

    const AffinityMeter& m_meter;
    const ImmuneOptions& m_options;
    const RunContext& m_context;
    Random m_random;
    std::vector<Antibody> m_population;
    std::vector<Antibody> m_mutants;
    std::vector<Antibody> m_scouts;
    std::vector<double> m_heading;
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
