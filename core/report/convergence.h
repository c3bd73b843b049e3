#pragma once

#include "core/io/output/table.h"
#include "core/project/run.h"

namespace thymus {

/// What a curve of convergence draws: the best affinity against evaluations or time, or its gap to the best known.
enum class ConvergenceView { Evaluations, Time, Gap };

/// How a learner's population searches went, over the recorded folds of a run. Figures are medians over those.
struct Convergence {
    struct Curve {
        std::vector<double> x = {};
        std::vector<double> median = {};
        /// The quartiles.
        std::vector<double> low = {};
        std::vector<double> high = {};
    };

    /// A place among the run's results.
    std::size_t learner = 0;
    /// The affinity's label. Only searches with the same one can be compared.
    std::string measure;
    std::vector<const Trace*> fits;
    /// For each fit: the gradient optimum, or else the best that a search with this measure found in that fold.
    std::vector<double> targets = {};

    double finalAffinity = 0;
    /// NaN without a gradient.
    double ceiling = missingNumber;
    double evaluations = 0;
    double seconds = 0;
    /// To come within `closeShare` of the target; infinite if most fits never did.
    double evaluationsToClose = 0;

    /// A search that has ended keeps its last value.
    Curve curve(ConvergenceView view) const;
};

inline constexpr double closeShare = 0.001;

/// They point into the run. If no folds were recorded, they describe the fits on all rows.
std::vector<Convergence> convergencesOf(const Run& run);

Table convergenceTable(const Run& run, const std::vector<Convergence>& searches);
Json convergenceJson(const Convergence& search);

} // namespace thymus
