#include "widgets/plots/search_figures.h"

#include "core/learners/immune/optimisers.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>

#include <algorithm>

namespace thymus {
namespace {

struct SearchText {
    Q_DECLARE_TR_FUNCTIONS(SearchFigures)
};

/// Marks in a plane. One outside the window is drawn on its edge, since SVG has no clipping.
class PlaneMarks {
public:
    PlaneMarks(const SearchPlane& plane, const SearchPlane::Window& window) : m_plane(plane), m_window(window) {}

    void add(Series& series, std::span<const float> weights) const
    {
        const SearchPlane::Point point = m_plane.project(weights);
        series.add(std::clamp(point[0], m_window.low[0], m_window.high[0]),
                   std::clamp(point[1], m_window.low[1], m_window.high[1]));
    }

    void addLine(Series& series, std::span<const float> from, std::span<const float> to) const
    {
        add(series, from);
        add(series, to);
        series.add(missingNumber, missingNumber);
    }

private:
    const SearchPlane& m_plane;
    SearchPlane::Window m_window;
};

/// With a ring in the colour of the page, so that they show on any colour of the landscape.
void addRingedPoints(Figure& figure, Series points)
{
    points.kind = Series::Kind::Points;
    if (points.x.empty())
        return;
    figure.series.push_back(
        {.kind = points.kind, .x = points.x, .y = points.y, .ink = {&Theme::card}, .size = points.size + 3});
    figure.series.push_back(std::move(points));
}

HeatMap heatOfLandscape(const Landscape& landscape)
{
    std::vector<double> sorted(landscape.affinities.cells().begin(), landscape.affinities.cells().end());
    std::ranges::sort(sorted);
    // The worst corners would take most of the colours.
    HeatMap heat{landscape.affinities, SearchText::tr("Affinity"), sorted[sorted.size() / 8], sorted.back()};
    heat.minimum = std::min(heat.minimum, heat.maximum - 1e-6);
    const auto& [low, high] = landscape.window;
    heat.stepX = (high[0] - low[0]) / static_cast<double>(heat.cells.columns());
    heat.stepY = (high[1] - low[1]) / static_cast<double>(heat.cells.rows());
    heat.firstX = low[0] + heat.stepX / 2;
    heat.firstY = low[1] + heat.stepY / 2;
    return heat;
}

} // namespace

Figure convergenceComparisonFigure(const Run& run, const std::vector<Convergence>& searches, ConvergenceView view,
                                   std::size_t focus)
{
    const auto focused = std::ranges::find(searches, focus, &Convergence::learner);
    const std::string measure = (focused == searches.end() ? searches.at(0) : *focused).measure;
    const bool gap = view == ConvergenceView::Gap;
    Figure figure{
        gap ? SearchText::tr("Gap to the optimum") : SearchText::tr("Convergence compared"),
        SearchText::tr("Lines are medians over the folds, and bands reach from Q1 to Q3. A search that has ended keeps "
                       "its last value."),
        {view == ConvergenceView::Time ? SearchText::tr("Seconds") : SearchText::tr("Affinity evaluations"), 0},
        {gap ? SearchText::tr("log10 of the gap to the optimum") : qt(measure)}};
    std::vector<Series> lines;
    std::vector<double> ceilings;
    double end = 0;
    for (const Convergence& search : searches) {
        if (search.measure != measure)
            continue;
        const Convergence::Curve curve = search.curve(view);
        Series& line = lines.emplace_back(modelSeries(run.experiment.learners, search.learner));
        line.x = curve.x;
        line.y = curve.median;
        end = std::max(end, curve.x.back());
        figure.series.push_back({Series::Kind::Band, {}, curve.x, curve.high, curve.low, line.ink.faded(0.13)});
        const auto isSame = [&](double level) { return std::abs(level - search.ceiling) < 2e-5; };
        if (!gap && !std::isnan(search.ceiling) && std::ranges::none_of(ceilings, isSame))
            ceilings.push_back(search.ceiling);
        if (gap && std::isnan(search.ceiling))
            figure.y.label = SearchText::tr("log10 of the gap to the best search");
    }
    if (lines.size() < searches.size())
        figure.hint += ' ' + SearchText::tr("Searches for another affinity are not drawn.");
    figure.series.insert(figure.series.end(), lines.begin(), lines.end());
    for (const double ceiling : ceilings) {
        figure.series.push_back({.name = ceiling == ceilings.front() ? SearchText::tr("Gradient optimum") : QString(),
                                 .x = {0, end},
                                 .y = {ceiling, ceiling},
                                 .ink = {&Theme::text},
                                 .size = 1,
                                 .dash = Qt::DotLine});
    }
    return figure;
}

Figure populationFigure(const SearchRecord& record, const SearchPlane& plane, const Landscape& landscape,
                        const PopulationMoment& moment)
{
    const auto& [low, high] = landscape.window;
    Figure figure{.x = {{}, low[0], high[0]}, .y = {{}, low[1], high[1]}, .heatMap = heatOfLandscape(landscape)};
    const PlaneMarks marks(plane, landscape.window);
    const SearchRecord::Step& step = record.steps[moment.step];
    const std::vector<float>& best = step.population.front().weights;
    const Ink orange = Ink::series(1);

    Series trail{.ink = {&Theme::text}, .size = 1.5};
    for (std::size_t earlier = 0; earlier <= moment.step; ++earlier)
        marks.add(trail, record.steps[earlier].population.front().weights);
    Series members{.name = qt(memberName(record.options.optimiser)), .ink = {&Theme::text}, .size = 5};
    Series marked{.ink = orange, .size = 6};
    Series lost{.name = SearchText::tr("Not better"), .ink = {&Theme::muted}, .size = 4};
    Series moves{.ink = orange, .size = 1};
    if (moment.phase == SearchPhase::Rank || moment.phase == SearchPhase::Clone) {
        const std::size_t kept =
            step.population.size() - (moment.phase == SearchPhase::Clone ? cloneCount(record.options) : 0);
        marked.name = SearchText::tr("Replaced by a clone");
        for (std::size_t rank = 0; rank < step.population.size(); ++rank) {
            marks.add(rank < kept ? members : marked, step.population[rank].weights);
            if (rank >= kept)
                marks.addLine(moves, step.population[rank].weights, best);
        }
    } else {
        const bool judged = moment.phase == SearchPhase::Select;
        marked.name = judged ? SearchText::tr("Better") : SearchText::tr("New");
        members.name = SearchText::tr("Before");
        for (const SearchRecord::Move& move : step.moves) {
            marks.add(members, move.from);
            marks.add(move.better || !judged ? marked : lost, move.to);
            if (move.better || !judged)
                marks.addLine(moves, move.from, move.to);
        }
    }
    figure.series = {{.x = trail.x, .y = trail.y, .ink = {&Theme::card}, .size = 3.5}, trail, std::move(moves)};
    Series leader{.name = SearchText::tr("%1, with its trail").arg(qt(bestMemberName(record.options.optimiser))),
                  .ink = {&Theme::text},
                  .size = 11};
    marks.add(leader, best);
    Series chosen{.name = SearchText::tr("Chosen"), .ink = Ink::series(4), .size = 11};
    if (moment.chosen > 0)
        marks.add(chosen, step.population[moment.chosen].weights);
    for (Series* points : {&lost, &members, &marked, &leader, &chosen})
        addRingedPoints(figure, std::move(*points));
    return figure;
}

} // namespace thymus
