#pragma once

#include "core/learners/immune/population_search.h"

namespace thymus {

std::unique_ptr<PopulationSearch> makeClonalSelection(const PopulationSearch::Problem& problem);
std::unique_ptr<PopulationSearch> makeGeneticAlgorithm(const PopulationSearch::Problem& problem);
std::unique_ptr<PopulationSearch> makeParticleSwarm(const PopulationSearch::Problem& problem);
std::unique_ptr<PopulationSearch> makeDifferentialEvolution(const PopulationSearch::Problem& problem);

/// How many of the worst antibodies clones replace.
inline std::size_t cloneCount(const SearchOptions& options)
{
    return options.optimiser == Optimiser::Immune ? static_cast<std::size_t>(options.cloneShare * options.population)
                                                  : 0;
}

/// Among many weights, the clones move along a heading that further clones have found.
inline bool followsHeading(const SearchOptions& options, const WeightBounds& bounds)
{
    return options.mutation != SearchOptions::Mutation::Paper && cloneCount(options) > 0 && bounds.free.size() > 40;
}

template <class Item>
std::vector<Item> inOrder(std::vector<Item> items, std::span<const std::size_t> order)
{
    std::vector<Item> ordered;
    ordered.reserve(order.size());
    for (const std::size_t index : order)
        ordered.push_back(std::move(items[index]));
    return ordered;
}

} // namespace thymus
