#include "core/report/convergence.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/learners/immune/search_trace.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {
namespace {

/// Smaller gaps are within the rounding of the affinity.
constexpr double leastGap = 1e-6;

/// Between the two nearest ranks. Infinite values are allowed.
double quantileOfFits(std::vector<double> values, double share)
{
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    const double below = values[static_cast<std::size_t>(place)];
    const double above = values[static_cast<std::size_t>(std::ceil(place))];
    return std::isinf(above) ? above : std::lerp(below, above, place - std::floor(place));
}

bool isSearchTrace(const Trace& trace)
{
    const auto isWhole = [&](const char* key) {
        const std::optional<std::size_t> place = seriesPlace(trace, key);
        return place && std::ranges::all_of(
                            trace.points, [&](const TracePoint& point) { return std::isfinite(point.values[*place]); });
    };
    return isWhole(searchSeries::best) && isWhole(searchSeries::evaluations) && isWhole(searchSeries::seconds);
}

double seriesValue(const Trace& trace, const TracePoint& point, const char* key)
{
    return point.values[seriesPlace(trace, key).value()];
}

double finalValue(const Trace& trace, const char* key)
{
    return seriesValue(trace, trace.points.back(), key);
}

void summarise(Convergence& search)
{
    const auto median = [&](auto valueOf) {
        std::vector<double> values(search.fits.size());
        for (std::size_t fit = 0; fit < values.size(); ++fit)
            values[fit] = valueOf(*search.fits[fit], search.targets[fit]);
        return quantileOfFits(std::move(values), 0.5);
    };
    const auto atEnd = [&](const char* key) {
        return median([key](const Trace& trace, double) { return finalValue(trace, key); });
    };
    search.finalAffinity = atEnd(searchSeries::best);
    search.evaluations = atEnd(searchSeries::evaluations);
    search.seconds = atEnd(searchSeries::seconds);
    if (std::ranges::all_of(search.fits, [](const Trace* trace) { return trace->layout.ceiling.has_value(); }))
        search.ceiling = median([](const Trace&, double target) { return target; });
    search.evaluationsToClose = median([](const Trace& trace, double target) {
        const auto close = std::ranges::find_if(trace.points, [&](const TracePoint& point) {
            return seriesValue(trace, point, searchSeries::best) >= target - closeShare * std::abs(target);
        });
        return close == trace.points.end() ? HUGE_VAL : seriesValue(trace, *close, searchSeries::evaluations);
    });
}

} // namespace

Convergence::Curve Convergence::curve(ConvergenceView view) const
{
    constexpr int steps = 150;
    const char* key = view == ConvergenceView::Time ? searchSeries::seconds : searchSeries::evaluations;
    double first = 0;
    double last = 0;
    for (const Trace* trace : fits) {
        first = std::max(first, seriesValue(*trace, trace->points.front(), key));
        last = std::max(last, finalValue(*trace, key));
    }
    Curve curve;
    for (int step = 0; step <= steps; ++step) {
        const double x = std::lerp(first, last, step / static_cast<double>(steps));
        std::vector<double> values;
        for (std::size_t fit = 0; fit < fits.size(); ++fit) {
            const Trace& trace = *fits[fit];
            const auto after =
                std::ranges::upper_bound(trace.points.begin() + 1, trace.points.end(), x, {},
                                         [&](const TracePoint& point) { return seriesValue(trace, point, key); });
            const double best = seriesValue(trace, *std::prev(after), searchSeries::best);
            values.push_back(view == ConvergenceView::Gap ? std::log10(std::max(leastGap, targets[fit] - best)) : best);
        }
        curve.x.push_back(x);
        curve.median.push_back(quantileOfFits(values, 0.5));
        curve.low.push_back(quantileOfFits(values, 0.25));
        curve.high.push_back(quantileOfFits(values, 0.75));
    }
    return curve;
}

std::vector<Convergence> convergencesOf(const Run& run)
{
    std::vector<Convergence> searches;
    for (std::size_t learner = 0; learner < run.traces.size(); ++learner) {
        const std::vector<Trace>& traces = run.traces[learner];
        const std::span<const Trace> fits(traces.data(), traces.size() - (traces.size() > 1 ? 1 : 0));
        if (fits.empty() || !std::ranges::all_of(fits, isSearchTrace))
            continue;
        Convergence& search = searches.emplace_back(Convergence{learner, fits.front().layout.valueLabel, {}});
        for (const Trace& trace : fits)
            search.fits.push_back(&trace);
    }
    for (Convergence& search : searches) {
        for (std::size_t fit = 0; fit < search.fits.size(); ++fit) {
            double best = -HUGE_VAL;
            for (const Convergence& other : searches) {
                if (other.measure == search.measure && fit < other.fits.size())
                    best = std::max(best, finalValue(*other.fits[fit], searchSeries::best));
            }
            search.targets.push_back(search.fits[fit]->layout.ceiling.value_or(best));
        }
        summarise(search);
    }
    return searches;
}

Table convergenceTable(const Run& run, const std::vector<Convergence>& searches)
{
    const Criterion criterion = run.evaluation.criterion();
    Table table{phrase("Convergence of the searches"),
                {phrase("Model"), phrase("Affinity"), phrase("Optimum"), phrase("Evaluations to converge"),
                 phrase("Evaluations"), phrase("Test %1", criterionName(criterion))}};
    for (const Convergence& search : searches) {
        const LearnerResult& result = run.evaluation.results[search.learner];
        table.rows.push_back(
            {displayName(result.spec), formatFixed(search.finalAffinity, 5),
             std::isnan(search.ceiling) ? "–" : formatFixed(search.ceiling, 5),
             std::isinf(search.evaluationsToClose) ? phrase("never") : formatFixed(search.evaluationsToClose, 0),
             formatFixed(search.evaluations, 0), scoreText(criterion, result.metrics.by(criterion))});
    }
    table.note =
        phrase("Medians over the recorded fits (%1). A search has converged when its affinity is within 0.1% of the "
               "gradient optimum or, without one, of the best search. The test score is over all folds.",
               searches.empty() ? 0 : searches.front().fits.size());
    if (std::ranges::any_of(searches,
                            [&](const Convergence& search) { return search.measure != searches.front().measure; }))
        table.note += ' ' + phrase("These models maximise different affinities, whose values cannot be compared.");
    return table;
}

Json convergenceJson(const Convergence& search)
{
    return {{"fits", search.fits.size()},
            {"affinity", search.finalAffinity},
            {"optimum", search.ceiling},
            {"evaluations", search.evaluations},
            {"evaluations_to_close", search.evaluationsToClose},
            {"seconds", search.seconds}};
}

} // namespace thymus
