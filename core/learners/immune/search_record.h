#pragma once

#include "core/learners/immune/population_search.h"

namespace thymus {

/// Every member and move of one search, to be looked at afterwards. A very large search records only its first
/// generations.
struct SearchRecord {
    struct Member {
        std::vector<float> weights;
        double affinity = 0;
    };

    struct Move {
        std::vector<float> from;
        std::vector<float> to;
        /// Than its parent.
        bool better = false;
    };

    /// A generation, best first, and the mutants that were made from it. The last has none.
    struct Step {
        std::vector<Member> population;
        std::vector<Move> moves;
    };

    std::vector<Step> steps;
    SearchOptions options;
    WeightBounds bounds{0, 0};
    /// For any weights, on the same rows.
    std::function<std::vector<double>(std::vector<Antibody>, const RunContext&)> affinities;
};

/// The parts of a generation, in order.
enum class SearchPhase { Rank, Clone, Mutate, Select };

std::vector<SearchPhase> phasesOf(const SearchOptions& options);
/// What happens in that part of a step that has moves, as "Name: one sentence".
std::string phaseText(const SearchRecord& record, std::size_t step, SearchPhase phase);
/// "Antibody", "Individual" or "Particle".
std::string memberName(Optimiser optimiser);
/// "Memory cell" for the immune search.
std::string bestMemberName(Optimiser optimiser);

} // namespace thymus
