#pragma once

#include "core/learners/immune/population_search.h"

#include <chrono>

namespace thymus {

/// The keys of a population search's series.
namespace searchSeries {
inline constexpr const char* best = "best";
inline constexpr const char* evaluations = "evaluations";
inline constexpr const char* seconds = "seconds";
/// The mean over the weights of their standard deviation in the population.
inline constexpr const char* diversity = "diversity";
inline constexpr const char* improved = "improved";
} // namespace searchSeries

/// Among the values of each point. None for a trace of another kind.
std::optional<std::size_t> seriesPlace(const Trace& trace, const std::string& key);

/// Writes a search's generations to a trace. All arguments must outlive it.
class SearchTracer {
public:
    /// `model` is still plain naive Bayes.
    SearchTracer(TraceRecorder& trace, const PopulationSearch::Problem& problem, const BayesParts& model,
                 const DataView& training);

    void add(const Generation& generation);
    /// Adds the affinity of the gradient optimum, if the affinity has a gradient.
    void finish(const MarginTable& antigens, const WeightPenalty& penalty, const std::vector<double>& found);

private:
    double affinityOf(std::vector<double> weights) const;

    TraceRecorder& m_trace;
    PopulationSearch::Problem m_problem;
    TraceLayout m_layout;
    std::chrono::steady_clock::time_point m_start;
};

} // namespace thymus
