#include "widgets/plots/trace_figures.h"

#include "core/learners/immune/search_trace.h"
#include "widgets/forms/parts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

using Style = TraceSeries::Style;

/// A trace up to a position, with the weights that are worth drawing.
class TraceWindow {
public:
    TraceWindow(const Trace& trace, const TraceView& view) : m_trace(trace)
    {
        const auto last = static_cast<double>(trace.points.size()) - 1;
        const double position = std::clamp(view.position.value_or(last), 0.0, last);
        m_before = static_cast<std::size_t>(position);
        m_blend = position - static_cast<double>(m_before);

        const TracePoint& end = trace.points.back();
        m_terms.resize(trace.weightNames.size());
        std::iota(m_terms.begin(), m_terms.end(), 0);
        if (m_terms.size() > view.weightLimit) {
            std::ranges::stable_sort(m_terms, std::greater(), [&](std::size_t term) {
                const float unit = term < trace.layout.unitEffects.size() ? trace.layout.unitEffects[term] : 1;
                return term < end.weights.size() && !std::isnan(end.weights[term]) ? unit * end.weights[term] : 0.0F;
            });
            m_terms.resize(view.weightLimit);
            std::ranges::sort(m_terms);
        }
    }

    const std::vector<std::size_t>& terms() const { return m_terms; }
    std::size_t reached() const { return m_before; }

    /// `read(point)` at the position.
    template <class Read>
    double now(Read read) const
    {
        const double before = read(m_trace.points[m_before]);
        const double after = m_blend > 0 ? read(m_trace.points[m_before + 1]) : before;
        return std::isnan(after) ? before : std::lerp(before, after, m_blend);
    }

    /// `read(point)` from the start to the position.
    template <class Read>
    Series history(Read read) const
    {
        Series series;
        for (std::size_t place = 0; place <= m_before; ++place)
            series.add(m_trace.points[place].step, read(m_trace.points[place]));
        if (m_blend > 0)
            series.add(now([](const TracePoint& point) { return point.step; }), now(read));
        return series;
    }

    Axis stepAxis() const
    {
        const double first = m_trace.points.front().step;
        const double last = std::max<double>(m_trace.points.back().step, first + 1);
        return {qt(m_trace.layout.stepLabel), first, last + (last - first) * 0.025, Axis::Format::Integer};
    }

    Axis termAxis() const
    {
        Axis axis;
        for (const std::size_t term : m_terms)
            axis.categories << qt(m_trace.weightNames[term]);
        return axis;
    }

    double largestWeight(std::vector<float> TracePoint::* field = &TracePoint::weights) const
    {
        double largest = 0;
        for (const TracePoint& point : m_trace.points) {
            for (const std::size_t term : m_terms)
                largest = std::max(largest, weightAt(point, term, field));
        }
        return largest > 0 ? largest : 1;
    }

    QString selectionNote() const
    {
        return m_terms.size() == m_trace.weightNames.size() ? QString()
                                                            : ' ' + QObject::tr("The first %1 of %2 are shown.")
                                                                        .arg(m_terms.size())
                                                                        .arg(m_trace.weightNames.size());
    }

    /// NaN for a term that has not entered yet.
    static double weightAt(const TracePoint& point, std::size_t term,
                           std::vector<float> TracePoint::* field = &TracePoint::weights)
    {
        return term < (point.*field).size() ? (point.*field)[term] : NAN;
    }

private:
    const Trace& m_trace;
    std::size_t m_before = 0;
    double m_blend = 0;
    std::vector<std::size_t> m_terms;
};

/// Fits the lines, not the band: a first generation's worst antibody would flatten everything else.
void fitValueAxis(Axis& axis, const Trace& trace, bool secondary, bool closeUp)
{
    const TraceLayout& layout = trace.layout;
    double low = secondary ? 0 : HUGE_VAL;
    double high = secondary ? 0 : -HUGE_VAL;
    if (layout.reference && !secondary && !closeUp)
        low = high = *layout.reference;
    for (std::size_t index = 0; index < layout.series.size(); ++index) {
        const Style style = layout.series[index].style;
        if (style == Style::Low || style == Style::Aside || (closeUp && style == Style::Thin) ||
            (style == Style::Secondary) != secondary)
            continue;
        for (const TracePoint& point : trace.points) {
            low = std::min(low, point.values[index]);
            high = std::max(high, point.values[index]);
        }
    }
    if (layout.ceiling && !secondary)
        high = std::max(high, *layout.ceiling);
    if (low < high && std::isfinite(high - low)) {
        axis.minimum = low == 0 ? 0 : low - (high - low) * 0.08;
        axis.maximum = high + (high - low) * 0.06;
    }
}

void markStep(Figure& figure, const TraceView& view)
{
    if (view.markedStep)
        figure.guides.push_back({Qt::Vertical, *view.markedStep, {&Theme::text}, Qt::DotLine});
}

/// Beside each bar, what the weight does. A large weight on weak evidence does nothing.
void addEffects(Figure& figure, const Trace& trace, const TraceWindow& window)
{
    const std::vector<float>& units = trace.layout.unitEffects;
    if (units.size() != trace.weightNames.size())
        return;
    figure.hint =
        QObject::tr("The number is the weight's effect: its mean change of the log odds.") + window.selectionNote();
    *figure.x.maximum *= 1.25;
    std::vector<double> effects;
    for (const std::size_t term : window.terms())
        effects.push_back(units[term] *
                          window.now([term](const TracePoint& point) { return TraceWindow::weightAt(point, term); }));
    for (std::size_t place = 0; place < effects.size(); ++place) {
        const bool slight = effects[place] < 0.1 * std::ranges::max(effects);
        figure.annotations.push_back({*figure.x.maximum,
                                      static_cast<double>(place),
                                      QString::number(effects[place], 'f', 2),
                                      Qt::AlignRight | Qt::AlignVCenter,
                                      {slight ? &Theme::muted : &Theme::text}});
    }
    Series& bars = figure.series.front();
    Series faint{.kind = Series::Kind::Bars, .ink = bars.ink.faded(0.3), .size = bars.size};
    Series strong = bars;
    strong.x = strong.y = {};
    for (std::size_t bar = 0; bar < bars.x.size(); ++bar)
        (effects[std::lround(bars.y[bar])] < 0.1 * std::ranges::max(effects) ? faint : strong)
            .add(bars.x[bar], bars.y[bar]);
    bars = std::move(strong);
    figure.series.insert(figure.series.begin() + 1, std::move(faint));
}

} // namespace

Figure convergenceFigure(const Trace& trace, const TraceView& view)
{
    const TraceLayout& layout = trace.layout;
    Figure figure{QObject::tr("Convergence"), qt(layout.hint), {qt(layout.stepLabel)}, {qt(layout.valueLabel)}};
    if (trace.points.empty())
        return figure;
    const TraceWindow window(trace, view);
    figure.x = window.stepAxis();
    fitValueAxis(figure.y, trace, false, view.closeUp);
    fitValueAxis(figure.rightY, trace, true, false);

    std::vector<Series> behind;
    std::vector<Series> lines;
    std::vector<Series> heads;
    const auto mainCount = std::ranges::count(layout.series, Style::Main, &TraceSeries::style);
    std::vector<double> lowEdge;
    for (std::size_t index = 0; index < layout.series.size(); ++index) {
        const TraceSeries& described = layout.series[index];
        if (described.style == Style::Aside)
            continue;
        Series series = window.history([index](const TracePoint& point) { return point.values[index]; });
        series.name = layout.series.size() <= 12 ? qt(described.label) : QString();
        series.ink = view.ink;
        if (described.style == Style::Low) {
            // SVG has no clipping, so the band is cut at the axis here.
            lowEdge = series.y;
            for (double& value : lowEdge)
                value = std::max(value, figure.y.minimum.value_or(value));
        } else if (described.style == Style::High) {
            behind.push_back({Series::Kind::Band, QObject::tr("Range"), series.x, series.y, {}, view.ink.faded(0.16)});
        } else if (described.style == Style::Secondary) {
            figure.rightY.label = series.name;
            behind.push_back({.kind = Series::Kind::Columns,
                              .name = series.name,
                              .x = series.x,
                              .y = series.y,
                              .ink = Ink{&Theme::muted}.faded(0.25),
                              .onRightAxis = true});
        } else if (described.style == Style::Thin) {
            series.size = 1.2;
            series.ink = view.ink.faded(0.7);
            lines.push_back(std::move(series));
        } else {
            series.size = mainCount > 1 ? 1.8 : 2.6;
            series.ink = mainCount > 1 ? Ink::series(heads.size()) : view.ink;
            heads.push_back({Series::Kind::Points, {}, {series.x.back()}, {series.y.back()}, {}, series.ink, 8});
            lines.push_back(std::move(series));
        }
    }
    for (Series& band : behind) {
        if (band.kind == Series::Kind::Band)
            band.base = lowEdge;
    }
    if (layout.reference) {
        lines.push_back({Series::Kind::Line,
                         qt(layout.referenceLabel),
                         {*figure.x.minimum, *figure.x.maximum},
                         {*layout.reference, *layout.reference},
                         {},
                         {&Theme::muted},
                         1.2,
                         Qt::DashLine});
    }
    if (layout.ceiling) {
        behind.push_back({.name = QObject::tr("Gradient optimum"),
                          .x = {*figure.x.minimum, *figure.x.maximum},
                          .y = {*layout.ceiling, *layout.ceiling},
                          .ink = {&Theme::text},
                          .size = 1,
                          .dash = Qt::DotLine});
    }
    for (const auto* group : {&behind, &lines, &heads})
        figure.series.insert(figure.series.end(), group->begin(), group->end());
    markStep(figure, view);
    return figure;
}

Figure currentWeightsFigure(const Trace& trace, const TraceView& view)
{
    const TraceWindow window(trace, view);
    const bool hasSpread = !trace.points.back().high.empty();
    Figure figure{QObject::tr("Current weights"),
                  QObject::tr("A larger weight multiplies that column's evidence more.") + window.selectionNote(),
                  {QObject::tr("Weight"), 0,
                   1.03 * std::max(window.largestWeight(), hasSpread ? window.largestWeight(&TracePoint::high) : 0)},
                  window.termAxis()};
    const double thickness = std::min(0.68, 0.09 * static_cast<double>(window.terms().size()));
    Series bars{.kind = Series::Kind::Bars,
                .name = hasSpread ? QObject::tr("Best") : QObject::tr("Weight"),
                .ink = view.ink.faded(view.highlighted ? 0.4 : 0.9),
                .size = thickness};
    Series chosen{.kind = Series::Kind::Bars, .ink = view.ink, .size = thickness};
    Series spread{.kind = Series::Kind::Bars,
                  .name = QObject::tr("Spread"),
                  .ink = Ink{&Theme::text}.faded(0.55),
                  .size = thickness / 6};
    for (std::size_t place = 0; place < window.terms().size(); ++place) {
        const auto now = [&](std::vector<float> TracePoint::* field) {
            return window.now(
                [&](const TracePoint& point) { return TraceWindow::weightAt(point, window.terms()[place], field); });
        };
        (view.highlighted == place ? chosen : bars).add(now(&TracePoint::weights), static_cast<double>(place));
        spread.add(now(&TracePoint::high), static_cast<double>(place));
        spread.base.push_back(now(&TracePoint::low));
    }
    figure.series = {bars, chosen};
    if (hasSpread)
        figure.series.push_back(spread);
    addEffects(figure, trace, window);
    return figure;
}

Figure memberWeightsFigure(const Trace& trace, std::span<const float> weights, std::span<const float> best,
                           const QString& bestName, const TraceView& view)
{
    const TraceWindow window(trace, view);
    Figure figure{{},
                  window.selectionNote().trimmed(),
                  {QObject::tr("Weight"), 0, 1.03 * window.largestWeight(&TracePoint::high)},
                  window.termAxis()};
    Series bars{.kind = Series::Kind::Bars,
                .name = QObject::tr("Chosen"),
                .ink = view.ink.faded(0.9),
                .size = std::min(0.68, 0.09 * static_cast<double>(window.terms().size()))};
    Series marks{.kind = Series::Kind::Points, .name = bestName, .ink = {&Theme::text}, .size = 5};
    for (std::size_t place = 0; place < window.terms().size(); ++place) {
        bars.add(weights[window.terms()[place]], static_cast<double>(place));
        marks.add(best[window.terms()[place]], static_cast<double>(place));
    }
    figure.series = {std::move(bars), std::move(marks)};
    return figure;
}

Figure diversityFigure(const Trace& trace, const TraceView& view)
{
    const TraceWindow window(trace, view);
    Figure figure{
        QObject::tr("Diversity"),
        QObject::tr("The mean standard deviation of a weight. At 0 all members are equal."),
        window.stepAxis(),
        {QObject::tr("Diversity"), 0, 1e-6},
        {.label = QObject::tr("Better mutants"), .minimum = 0, .maximum = 1, .format = Axis::Format::Percent}};
    const auto history = [&](const char* key) {
        const std::size_t index = seriesPlace(trace, key).value();
        Series series = window.history([index](const TracePoint& point) { return point.values[index]; });
        series.name = qt(trace.layout.series[index].label);
        return series;
    };
    for (const TracePoint& point : trace.points)
        figure.y.maximum =
            std::max(*figure.y.maximum, 1.05 * point.values[seriesPlace(trace, searchSeries::diversity).value()]);
    figure.series = {history(searchSeries::improved), history(searchSeries::diversity)};
    figure.series[0].ink = {&Theme::muted};
    figure.series[0].size = 1;
    figure.series[0].onRightAxis = true;
    figure.series[1].ink = view.ink;
    figure.series.push_back(
        {Series::Kind::Points, {}, {figure.series[1].x.back()}, {figure.series[1].y.back()}, {}, view.ink, 7});
    return figure;
}

Figure weightHeatFigure(const Trace& trace, const TraceView& view)
{
    const TraceWindow window(trace, view);
    Figure figure{QObject::tr("Weight evolution"),
                  QObject::tr("A weight has converged when its colour stops changing.") + window.selectionNote(),
                  {.label = qt(trace.layout.stepLabel), .format = Axis::Format::Integer},
                  window.termAxis()};
    HeatMap heat{Matrix(window.terms().size(), trace.points.size(), NAN),
                 QObject::tr("Weight"),
                 0,
                 window.largestWeight(),
                 false,
                 static_cast<double>(trace.points.front().step)};
    for (std::size_t row = 0; row < window.terms().size(); ++row) {
        for (std::size_t place = 0; place <= window.reached(); ++place)
            heat.cells(row, place) = TraceWindow::weightAt(trace.points[place], window.terms()[row]);
    }
    figure.heatMap = std::move(heat);
    if (view.highlighted) {
        for (const double edge : {-0.5, 0.5})
            figure.guides.push_back(
                {Qt::Horizontal, static_cast<double>(*view.highlighted) + edge, {&Theme::text}, Qt::SolidLine});
    }
    markStep(figure, view);
    return figure;
}

Figure weightLinesFigure(const Trace& trace, const TraceView& view)
{
    constexpr std::size_t namedLines = 6;
    const TraceWindow window(trace, view);
    const TraceWindow leaders(trace, {.weightLimit = namedLines});
    Figure figure{QObject::tr("Weight evolution"),
                  QObject::tr("A line for each weight; the largest are named."),
                  window.stepAxis(),
                  {QObject::tr("Weight"), 0, 1.03 * window.largestWeight()}};
    for (std::size_t place = 0; place < window.terms().size(); ++place) {
        const std::size_t term = window.terms()[place];
        const auto rank = static_cast<std::size_t>(std::ranges::find(leaders.terms(), term) - leaders.terms().begin());
        const bool named = rank < leaders.terms().size();
        Series line = window.history([term](const TracePoint& point) { return TraceWindow::weightAt(point, term); });
        line.name = named ? qt(trace.weightNames[term]) : QString();
        line.tips = QStringList(std::ssize(line.x), qt(trace.weightNames[term]));
        line.ink = named                       ? Ink::series(rank)
                   : view.highlighted == place ? Ink{&Theme::text}
                                               : Ink{&Theme::muted}.faded(0.35);
        line.size = view.highlighted == place ? 3 : named ? 1.6 : 1;
        figure.series.push_back(std::move(line));
    }
    markStep(figure, view);
    return figure;
}

} // namespace thymus
