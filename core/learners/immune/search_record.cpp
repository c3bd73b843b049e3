#include "core/learners/immune/search_record.h"

#include "core/base/text.h"
#include "core/learners/immune/optimisers.h"

#include <algorithm>

namespace thymus {
namespace {

std::string mutationText(const SearchRecord& record)
{
    const SearchOptions& options = record.options;
    switch (options.optimiser) {
    case Optimiser::Genetic:
        return phrase("Breed: each child blends two winners of tournaments, and some of its weights get noise.");
    case Optimiser::Swarm:
        return phrase("Move: each particle keeps part of its velocity, and moves towards its own best position and "
                      "that of the swarm.");
    case Optimiser::Differential:
        return phrase("Mutate: each trial vector is one individual plus a multiple of the difference of two others, "
                      "crossed with its parent.");
    case Optimiser::Immune:
        break;
    }
    if (followsHeading(options, record.bounds))
        return phrase("Mutate: the clones combine the best changes of single weights, and the other mutants lie around "
                      "the best fifth.");
    if (options.mutation != SearchOptions::Mutation::Paper && options.affinity != Affinity::LogLikelihood)
        return phrase("Mutate: each antibody moves towards one of the best fifth, plus part of the difference of two "
                      "antibodies, plus noise.");
    return options.mutation == SearchOptions::Mutation::Paper
               ? phrase("Mutate: each weight moves by a random multiple of its distance to the memory cell, so a clone "
                        "does not move.")
               : phrase("Mutate: a mutant is the mean of the best fifth, plus part of the difference of two "
                        "antibodies, plus noise.");
}

std::string selectionText(const SearchOptions& options, const SearchRecord::Step& step)
{
    const auto better = std::ranges::count(step.moves, true, &SearchRecord::Move::better);
    if (options.optimiser == Optimiser::Genetic)
        return phrase(
            "Replace: the children replace all but the best individual. Better than their first parent: %1 of %2.",
            better, step.moves.size());
    if (options.optimiser == Optimiser::Swarm)
        return phrase(
            "Remember: a particle keeps its new position as its best if the affinity there is higher: %1 of %2.",
            better, step.moves.size());
    return phrase("Select: a mutant replaces its parent if its affinity is higher: %1 of %2.", better,
                  step.moves.size());
}

} // namespace

std::vector<SearchPhase> phasesOf(const SearchOptions& options)
{
    if (cloneCount(options) > 0)
        return {SearchPhase::Rank, SearchPhase::Clone, SearchPhase::Mutate, SearchPhase::Select};
    return {SearchPhase::Rank, SearchPhase::Mutate, SearchPhase::Select};
}

std::string phaseText(const SearchRecord& record, std::size_t step, SearchPhase phase)
{
    const SearchRecord::Step& now = record.steps[step];
    switch (phase) {
    case SearchPhase::Clone:
        return phrase("Clone: copies of the memory cell replace the worst antibodies, %1 of %2.",
                      cloneCount(record.options), now.population.size());
    case SearchPhase::Mutate:
        return mutationText(record);
    case SearchPhase::Select:
        return selectionText(record.options, now);
    case SearchPhase::Rank:
        break;
    }
    return phrase("Rank: the population is sorted by affinity, from %1 for the best to %2 for the worst.",
                  formatFixed(now.population.front().affinity, 4), formatFixed(now.population.back().affinity, 4));
}

std::string memberName(Optimiser optimiser)
{
    if (optimiser == Optimiser::Immune)
        return phrase("Antibody");
    return optimiser == Optimiser::Swarm ? phrase("Particle's best") : phrase("Individual");
}

std::string bestMemberName(Optimiser optimiser)
{
    return optimiser == Optimiser::Immune ? phrase("Memory cell") : phrase("Best of all");
}

} // namespace thymus
