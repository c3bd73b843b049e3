#include "core/learners/immune/search_trace.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/math/information.h"
#include "core/math/minimise.h"

#include <algorithm>

namespace thymus {
namespace {

TraceLayout searchLayout(const SearchOptions& options)
{
    using Style = TraceSeries::Style;
    const std::string measure = options.affinity == Affinity::Accuracy ? phrase("Affinity (accuracy)")
                                : options.affinity == Affinity::Auc    ? phrase("Affinity (AUC)")
                                                                       : phrase("Affinity (likelihood)");
    return {.stepKey = "generation",
            .stepLabel = phrase("Generation"),
            .valueLabel = measure,
            .hint = phrase(
                "Higher is better. Affinity is measured on training rows only, minus any penalty for extreme weights."),
            .series = {{searchSeries::best,
                        options.optimiser == Optimiser::Immune ? phrase("Best antibody") : phrase("Best")},
                       {"mean", phrase("Population mean"), Style::Thin},
                       {"low", phrase("Population range"), Style::Low, false},
                       {"high", phrase("Population range"), Style::High, false},
                       {searchSeries::evaluations, phrase("Affinity evaluations"), Style::Aside, false},
                       {searchSeries::seconds, phrase("Seconds"), Style::Aside, false},
                       {searchSeries::diversity, phrase("Diversity"), Style::Aside, false},
                       {searchSeries::improved, phrase("Better than the parent"), Style::Aside, false}},
            .reference = {},
            .referenceLabel = phrase("Naive Bayes (all weights 1)")};
}

/// The mean over rows of the largest difference that a term makes between two classes.
std::vector<float> unitEffectsOf(const BayesParts& model, const DataView& training, const RunContext& context)
{
    constexpr std::size_t sampleRows = 500;
    const DataView rows = sampleOfRows(training, sampleRows, context.seed());
    std::vector<float> effects(model.terms.size());
    parallelFor(effects.size(), [&](std::size_t term) {
        context.throwIfStopped();
        Matrix evidence(rows.rowCount(), rows.classCount());
        model.terms[term]->addEvidence(rows, 1, evidence.cells());
        for (std::size_t row = 0; row < rows.rowCount(); ++row) {
            const auto [low, high] = std::ranges::minmax(evidence.row(row));
            effects[term] += static_cast<float>((high - low) / static_cast<double>(rows.rowCount()));
        }
    });
    return effects;
}

/// The penalised log likelihood is concave in the weights, so this is the best of all.
std::vector<double> gradientOptimum(const MarginTable& antigens, const WeightPenalty& penalty,
                                    const WeightBounds& bounds, std::vector<double> start, const RunContext& context)
{
    const auto loss = [&](std::span<const double> point, std::span<double> gradient) {
        const std::vector<double> totals = columnTotals(lossesByBlock(antigens, point, context));
        for (std::size_t term = 0; term < point.size(); ++term)
            gradient[term] = totals[term] + 2 * penalty.stiffness[term] * (point[term] - penalty.centres[term]);
        return totals.back() + penalty.cost(point);
    };
    return minimise(loss, std::move(start), {bounds.lower, bounds.upper, 200, 1e-7}).point;
}

} // namespace

std::optional<std::size_t> seriesPlace(const Trace& trace, const std::string& key)
{
    const std::vector<TraceSeries>& series = trace.layout.series;
    const auto found = std::ranges::find(series, key, &TraceSeries::key);
    return found == series.end() || trace.points.empty() ? std::nullopt
                                                         : std::optional<std::size_t>(found - series.begin());
}

SearchTracer::SearchTracer(TraceRecorder& trace, const PopulationSearch::Problem& problem, const BayesParts& model,
                           const DataView& training)
    : m_trace(trace), m_problem(problem), m_layout(searchLayout(problem.options))
{
    m_layout.reference = affinityOf(model.weights);
    m_layout.unitEffects = unitEffectsOf(model, training, problem.context);
    trace.begin(m_layout);
    trace.addWeightNames(model.termNames());
    m_start = std::chrono::steady_clock::now();
}

double SearchTracer::affinityOf(std::vector<double> weights) const
{
    Antibody one{std::move(weights)};
    m_problem.meter.measure({&one, 1}, {}, m_problem.context);
    return m_problem.meter.readable(one.fitness);
}

void SearchTracer::add(const Generation& generation)
{
    const AffinityMeter& meter = m_problem.meter;
    const std::span<const Antibody> population = generation.population;
    const std::vector<double>& best = population.front().weights;
    const std::vector<float> shown(best.begin(), best.end());
    const auto size = static_cast<double>(population.size());
    TracePoint point{generation.number, {}, shown, shown, shown};
    double affinities = 0;
    std::vector<double> sums(best.size());
    std::vector<double> squares(best.size());
    for (const Antibody& antibody : population) {
        affinities += meter.readable(antibody.fitness);
        for (std::size_t term = 0; term < best.size(); ++term) {
            point.low[term] = std::min(point.low[term], static_cast<float>(antibody.weights[term]));
            point.high[term] = std::max(point.high[term], static_cast<float>(antibody.weights[term]));
            const double offset = antibody.weights[term] - best[term];
            sums[term] += offset / size;
            squares[term] += offset * offset / size;
        }
    }
    double diversity = 0;
    for (std::size_t term = 0; term < best.size(); ++term)
        diversity +=
            std::sqrt(std::max(0.0, squares[term] - sums[term] * sums[term])) / static_cast<double>(best.size());
    const double top = meter.readable(population.front().fitness);
    point.values = {top,
                    std::min(top, affinities / size),
                    meter.readable(population.back().fitness),
                    top,
                    static_cast<double>(generation.evaluations),
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - m_start).count(),
                    diversity,
                    generation.improved};
    m_trace.add(std::move(point));
}

void SearchTracer::finish(const MarginTable& antigens, const WeightPenalty& penalty, const std::vector<double>& found)
{
    if (m_problem.options.affinity != Affinity::LogLikelihood || m_problem.context.shouldWrapUp())
        return;
    // The meter rounds the weights, which can put a search a trace above the optimum.
    m_layout.ceiling = std::max(
        affinityOf(found), affinityOf(gradientOptimum(antigens, penalty, m_problem.bounds, found, m_problem.context)));
    m_trace.begin(m_layout);
}

} // namespace thymus
