#include "core/learners/immune/optimisers.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

class ClonalSelection : public PopulationSearch {
public:
    using PopulationSearch::PopulationSearch;

private:
    void propose() override
    {
        const std::size_t firstClone = population().size() - cloneCount(options());
        std::fill(population().begin() + static_cast<std::ptrdiff_t>(firstClone), population().end(), population().front());
        const bool published = options().mutation == SearchOptions::Mutation::Paper;
        const bool guided = !published && firstClone < population().size() && bounds().free.size() > 40;
        if (guided)
            updateHeading();
        for (std::size_t index = 0; index < population().size(); ++index) {
            std::vector<double>& weights = mutant(index) = population()[index].weights;
            if (published)
                mutateAsPublished(weights, readable(population()[index].fitness));
            else if (guided && index >= firstClone)
                mutateAlongHeading(weights);
            else
                mutateByDifferences(weights);
            bounds().clamp(weights);
        }
    }

    /// v = w + (1 - f(w)) N(0, 1) (m - w)
    void mutateAsPublished(std::vector<double>& weights, double affinity)
    {
        const std::vector<double>& memory = population().front().weights;
        const double rate = options().mutationRate;
        for (const std::size_t term : bounds().free) {
            if (rate == 0 || random().uniform() < rate)
                weights[term] += options().mutationStrength * (1 - affinity) * random().normal() * (memory[term] - weights[term]);
        }
    }

    /// v = w + F (e - w) + F (a - b) + noise, where e is among the best fifth and a and b are any two.
    void mutateByDifferences(std::vector<double>& weights)
    {
        const auto oneOf = [&](std::size_t best) -> const std::vector<double>& {
            return population()[random().below(best)].weights;
        };
        const std::vector<double>& elite = oneOf((population().size() + 4) / 5);
        const std::vector<double>& a = oneOf(population().size());
        const std::vector<double>& b = oneOf(population().size());
        const double pull = random().uniform(0.3, 0.9);
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += pull * (elite[term] - weights[term] + a[term] - b[term]);
        // Some mutants leap and others refine.
        const double reach = options().mutationStrength * 0.4 * std::pow(0.1, random().uniform());
        const std::vector<std::size_t>& free = bounds().free;
        if (options().mutationRate > 0) {
            for (const std::size_t term : free)
                weights[term] += random().uniform() < options().mutationRate ? reach * random().normal() : 0;
            return;
        }
        constexpr std::size_t changes = 3;
        for (std::size_t change = 0; change < changes && !free.empty(); ++change) {
            const std::size_t term = free[random().below(free.size())];
            weights[term] += reach * random().normal();
        }
    }

    /// Among many weights, a population's differences span too few directions. So pairs of clones of the memory
    /// cell take opposite small steps, and the steps are recombined by how much each gained.
    void updateHeading()
    {
        const std::vector<double>& memory = population().front().weights;
        m_scouts.resize(population().size() / 2 * 2);
        for (std::size_t scout = 0; scout < m_scouts.size(); scout += 2) {
            std::vector<double>& forth = m_scouts[scout].weights = memory;
            std::vector<double>& back = m_scouts[scout + 1].weights = memory;
            for (std::size_t term = 0; term < memory.size(); ++term) {
                const double draw = random().uniform(-1, 1);
                // Weights that rest on a bound mostly stay there, or their steep slopes would drown the others.
                const bool resting = (memory[term] <= bounds().lower[term] || memory[term] >= bounds().upper[term]) && std::abs(draw) > 0.2;
                const double step = resting ? 0 : std::copysign(0.02, draw);
                forth[term] += step;
                back[term] -= step;
            }
            bounds().clamp(forth);
            bounds().clamp(back);
        }
        measure(m_scouts);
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
        const double stride = 0.1 * std::pow(0.01, random().uniform());
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += stride * m_heading[term];
    }

    std::vector<Antibody> m_scouts;
    std::vector<double> m_heading;
};

} // namespace

std::unique_ptr<PopulationSearch> makeClonalSelection(const PopulationSearch::Problem& problem)
{
    return std::make_unique<ClonalSelection>(problem);
}

} // namespace thymus
