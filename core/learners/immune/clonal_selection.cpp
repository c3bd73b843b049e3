#include "core/learners/immune/optimisers.h"

#include <algorithm>

namespace thymus {
namespace {

class ClonalSelection : public PopulationSearch {
public:
    using PopulationSearch::PopulationSearch;

private:
    void propose() override
    {
        const std::size_t firstClone = population().size() - cloneCount(options());
        std::fill(population().begin() + static_cast<std::ptrdiff_t>(firstClone), population().end(),
                  population().front());
        const bool published = options().mutation == SearchOptions::Mutation::Paper;
        const bool guided = followsHeading(options(), bounds());
        if (guided)
            updateHeading();
        updateCentre();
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
                weights[term] +=
                    options().mutationStrength * (1 - affinity) * random().normal() * (memory[term] - weights[term]);
        }
    }

    std::size_t eliteCount() const { return (population().size() + 4) / 5; }

    /// Averaging the best fifth cancels much of their error.
    void updateCentre()
    {
        const std::size_t count = eliteCount();
        m_centre.assign(bounds().size(), 0);
        for (const Antibody& antibody : std::span(population()).first(count)) {
            for (std::size_t term = 0; term < m_centre.size(); ++term)
                m_centre[term] += antibody.weights[term] / static_cast<double>(count);
        }
    }

    /// With a and b any two antibodies, v = centre + F (a - b) + noise. Accuracy and AUC rise in steps and have many
    /// peaks, so for them the population stays wider: v = w + F (e - w + a - b) + noise, with e among the best fifth.
    void mutateByDifferences(std::vector<double>& weights)
    {
        const auto oneOf = [&](std::size_t best) -> const std::vector<double>& {
            return population()[random().below(best)].weights;
        };
        const bool smooth = options().affinity == Affinity::LogLikelihood;
        const std::vector<double>& aim = smooth ? m_centre : oneOf(eliteCount());
        const std::vector<double>& a = oneOf(population().size());
        const std::vector<double>& b = oneOf(population().size());
        const double scale = smooth ? random().uniform(0.2, 0.65) : random().uniform(0.3, 0.9);
        for (std::size_t term = 0; term < weights.size(); ++term) {
            weights[term] = smooth ? aim[term] + scale * (a[term] - b[term])
                                   : weights[term] + scale * (aim[term] - weights[term] + a[term] - b[term]);
        }
        // Some mutants leap and others refine.
        const double reach = options().mutationStrength * 0.4 * std::pow(smooth ? 0.03 : 0.1, random().uniform());
        const std::vector<std::size_t>& free = bounds().free;
        if (options().mutationRate > 0) {
            for (const std::size_t term : free)
                weights[term] += random().uniform() < options().mutationRate ? reach * random().normal() : 0;
            return;
        }
        const std::size_t changes = smooth ? 2 : 3;
        for (std::size_t change = 0; change < changes && !free.empty(); ++change) {
            const std::size_t term = free[random().below(free.size())];
            weights[term] += reach * random().normal();
        }
    }

    /// Among many weights, a population's differences span too few directions. So for the next few weights in turn, two
    /// clones of the memory cell change that weight alone. The heading leads to the top of the parabola through the
    /// three affinities.
    void updateHeading()
    {
        constexpr double probe = 0.05;
        constexpr double longestStep = 0.5;
        const Antibody& memory = population().front();
        const std::vector<std::size_t>& free = bounds().free;
        std::vector<std::size_t> terms(std::min(free.size(), population().size()));
        m_scouts.resize(2 * terms.size());
        for (std::size_t place = 0; place < terms.size(); ++place) {
            const std::size_t term = terms[place] = free[m_probed++ % free.size()];
            m_scouts[2 * place].weights = m_scouts[2 * place + 1].weights = memory.weights;
            m_scouts[2 * place].weights[term] += probe;
            m_scouts[2 * place + 1].weights[term] += memory.weights[term] >= probe ? -probe : 2 * probe;
        }
        measure(m_scouts);
        m_heading.assign(memory.weights.size(), 0);
        for (std::size_t place = 0; place < terms.size(); ++place) {
            const std::size_t term = terms[place];
            const double weight = memory.weights[term];
            // gain(x) = slope x + bend x^2
            const double second = m_scouts[2 * place + 1].weights[term] - weight;
            const double firstRate = (m_scouts[2 * place].fitness - memory.fitness) / probe;
            const double secondRate = (m_scouts[2 * place + 1].fitness - memory.fitness) / second;
            const double bend = (firstRate - secondRate) / (probe - second);
            const double slope = firstRate - bend * probe;
            const double step = bend < 0 ? -slope / (2 * bend) : slope == 0 ? 0 : std::copysign(probe, slope);
            m_heading[term] = std::clamp(weight + std::clamp(step, -longestStep, longestStep), bounds().lower[term],
                                         bounds().upper[term]) -
                              weight;
        }
    }

    /// Weights that repeat each other overshoot when all move at once, so the clones try several strides.
    void mutateAlongHeading(std::vector<double>& weights)
    {
        const double stride = 1.3 * std::pow(0.15, random().uniform());
        for (std::size_t term = 0; term < weights.size(); ++term)
            weights[term] += stride * m_heading[term];
    }

    std::vector<double> m_centre;
    std::vector<Antibody> m_scouts;
    std::size_t m_probed = 0;
    std::vector<double> m_heading;
};

} // namespace

std::unique_ptr<PopulationSearch> makeClonalSelection(const PopulationSearch::Problem& problem)
{
    return std::make_unique<ClonalSelection>(problem);
}

} // namespace thymus
