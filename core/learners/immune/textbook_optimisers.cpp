#include "core/learners/immune/optimisers.h"

#include <algorithm>

namespace thymus {
namespace {

/// Real-coded: tournaments, blend crossover (Eshelman and Schaffer, 1993), Gaussian mutation and one elite.
class GeneticAlgorithm : public PopulationSearch {
public:
    using PopulationSearch::PopulationSearch;

private:
    bool keepsBetterParents() const override { return false; }
    const Antibody& parentOf(std::size_t mutant) const override { return population()[m_parents[mutant]]; }

    /// The members are ranked, so the lowest place wins.
    std::size_t tournamentWinner()
    {
        std::size_t winner = population().size();
        for (int entrant = 0; entrant < options().tournament; ++entrant)
            winner = std::min(winner, random().below(population().size()));
        return winner;
    }

    void propose() override
    {
        const double rate = options().mutationRate > 0
                                ? options().mutationRate
                                : 1 / static_cast<double>(std::max<std::size_t>(1, bounds().free.size()));
        m_parents.resize(population().size());
        for (std::size_t index = 1; index < m_parents.size(); ++index) {
            m_parents[index] = tournamentWinner();
            const std::vector<double>& mate = population()[tournamentWinner()].weights;
            std::vector<double>& child = mutant(index) = parentOf(index).weights;
            const bool crossed = random().uniform() < options().crossover;
            for (const std::size_t term : bounds().free) {
                // Uniform between the parents, and half their distance beyond each.
                if (crossed)
                    child[term] += random().uniform(-0.5, 1.5) * (mate[term] - child[term]);
                if (random().uniform() < rate)
                    child[term] += options().mutationStrength * 0.1 * bounds().range(term) * random().normal();
            }
            bounds().clamp(child);
        }
    }

    std::vector<std::size_t> m_parents;
};

/// With the constants of Clerc and Kennedy (2002). The population holds each particle's best position, and a mutant is
/// its next position: v = inertia v + c1 r1 (own best - x) + c2 r2 (best of all - x).
class ParticleSwarm : public PopulationSearch {
public:
    using PopulationSearch::PopulationSearch;

private:
    struct Particle {
        std::vector<double> position;
        std::vector<double> velocity;
        std::vector<double> previous = {};
    };

    const std::vector<double>& originOf(std::size_t mutant) const override { return m_particles[mutant].previous; }

    void reorder(std::span<const std::size_t> order) override
    {
        if (!m_particles.empty())
            m_particles = inOrder(std::move(m_particles), order);
    }

    /// Each starts with half the way to another member.
    void launch()
    {
        for (const Antibody& member : population()) {
            std::vector<double> velocity = population()[random().below(population().size())].weights;
            for (std::size_t term = 0; term < velocity.size(); ++term)
                velocity[term] = (velocity[term] - member.weights[term]) / 2;
            m_particles.push_back({member.weights, std::move(velocity)});
        }
    }

    void propose() override
    {
        if (m_particles.empty())
            launch();
        const std::vector<double>& best = population().front().weights;
        for (std::size_t index = 0; index < m_particles.size(); ++index) {
            auto& [position, velocity, previous] = m_particles[index];
            const std::vector<double>& own = population()[index].weights;
            previous = position;
            for (const std::size_t term : bounds().free) {
                const double toOwn = options().ownPull * random().uniform() * (own[term] - position[term]);
                const double toBest = options().bestPull * random().uniform() * (best[term] - position[term]);
                velocity[term] = options().inertia * velocity[term] + toOwn + toBest;
                const double wanted = position[term] + velocity[term];
                position[term] = std::clamp(wanted, bounds().lower[term], bounds().upper[term]);
                // A particle that meets a bound turns back at half its speed, or the swarm could stay there for ever.
                if (position[term] != wanted)
                    velocity[term] = -0.5 * std::clamp(velocity[term], -bounds().range(term), bounds().range(term));
            }
            mutant(index) = position;
        }
    }

    std::vector<Particle> m_particles;
};

/// rand/1/bin (Storn and Price, 1997): v = a + F (b - c), of which each weight is taken with probability CR, and one
/// always.
class DifferentialEvolution : public PopulationSearch {
public:
    using PopulationSearch::PopulationSearch;

private:
    void propose() override
    {
        const std::vector<std::size_t>& free = bounds().free;
        for (std::size_t index = 0; index < population().size(); ++index) {
            std::vector<std::size_t> chosen{index};
            while (chosen.size() < 4) {
                if (const std::size_t other = random().below(population().size());
                    std::ranges::count(chosen, other) == 0)
                    chosen.push_back(other);
            }
            const auto weight = [&](std::size_t which, std::size_t term) {
                return population()[chosen[which]].weights[term];
            };
            std::vector<double>& trial = mutant(index) = population()[index].weights;
            const std::size_t always = random().below(free.size());
            for (std::size_t place = 0; place < free.size(); ++place) {
                if (const std::size_t term = free[place]; random().uniform() < options().crossover || place == always)
                    trial[term] = weight(1, term) + options().differenceScale * (weight(2, term) - weight(3, term));
            }
            bounds().clamp(trial);
        }
    }
};

} // namespace

std::unique_ptr<PopulationSearch> makeGeneticAlgorithm(const PopulationSearch::Problem& problem)
{
    return std::make_unique<GeneticAlgorithm>(problem);
}

std::unique_ptr<PopulationSearch> makeParticleSwarm(const PopulationSearch::Problem& problem)
{
    return std::make_unique<ParticleSwarm>(problem);
}

std::unique_ptr<PopulationSearch> makeDifferentialEvolution(const PopulationSearch::Problem& problem)
{
    return std::make_unique<DifferentialEvolution>(problem);
}

} // namespace thymus
