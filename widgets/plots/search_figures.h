#pragma once

#include "core/explain/search_plane.h"
#include "core/report/convergence.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// The searches that maximise the same affinity as the learner at `focus`, or else as the first.
Figure convergenceComparisonFigure(const Run& run, const std::vector<Convergence>& searches, ConvergenceView view,
                                   std::size_t focus = 0);

/// The affinity over a part of a plane.
struct Landscape {
    SearchPlane::Window window;
    Matrix affinities;
};

struct PopulationMoment {
    std::size_t step = 0;
    SearchPhase phase = SearchPhase::Rank;
    /// A rank in the population, from 0.
    std::size_t chosen = 0;
};

/// Without a title or names of axes.
Figure populationFigure(const SearchRecord& record, const SearchPlane& plane, const Landscape& landscape,
                        const PopulationMoment& moment);

} // namespace thymus
