#include "widgets/plots/points_nomogram_figure.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "widgets/forms/parts.h"

#include <algorithm>
#include <cmath>

namespace thymus {
namespace {

using NomogramTick = PointsNomogram::Tick;

constexpr double widestNomogramLabel = 34;

/// Draws axes from the top down. All positions are on the scale of the points, from 0 to 100.
class NomogramAxes {
public:
    explicit NomogramAxes(Figure& figure) : m_figure(figure)
    {
        figure.series = {{.ink = {&Theme::text}, .size = 1},
                         {.kind = Series::Kind::Points, .ink = {&Theme::text}, .size = 1}};
    }

    /// Earlier ticks get their labels first. `isBelow` has an entry for each tick, or none. With a `length`
    /// the line starts at 0; otherwise it joins the outer ticks.
    void add(const QString& name, const std::vector<NomogramTick>& ticks, const std::vector<bool>& isBelow = {},
             std::optional<double> length = {})
    {
        constexpr double tickLength = 0.11;
        const auto y = static_cast<double>(m_figure.y.categories.size());
        m_figure.y.categories << name;
        if (ticks.empty())
            return;
        const auto [low, high] = std::ranges::minmax(ticks, {}, &NomogramTick::points);
        addLine({length ? 0 : low.points, y}, {length.value_or(high.points), y});
        for (std::size_t index = 0; index < ticks.size(); ++index) {
            const bool below = !isBelow.empty() && isBelow[index];
            const QPointF end(ticks[index].points, y + (below ? tickLength : -tickLength));
            addLine({end.x(), y}, end);
            m_figure.series[1].add(end.x(), y);
            m_figure.series[1].tips << name + ": " + qt(ticks[index].value);
            m_figure.annotations.push_back({.x = end.x(),
                                            .y = y + (below ? 0.06 : -0.06),
                                            .text = qt(ticks[index].value),
                                            .alignment = Qt::AlignHCenter | (below ? Qt::AlignTop : Qt::AlignBottom),
                                            .width = widestNomogramLabel,
                                            .yields = true});
        }
    }

private:
    void addLine(QPointF from, QPointF to)
    {
        for (const QPointF point : {from, to, QPointF(missingNumber, missingNumber)})
            m_figure.series[0].add(point.x(), point.y());
    }

    Figure& m_figure;
};

/// Round numbers from `low` to `high`, which are drawn at 0 and 100.
std::vector<NomogramTick> evenTicks(double low, double high, double step)
{
    std::vector<NomogramTick> ticks;
    for (int index = 0; low + index * step <= high + step / 2; ++index)
        ticks.push_back({formatSignificant(low + index * step, 6), 100 * index * step / (high - low)});
    return ticks;
}

void addNumberAxis(NomogramAxes& axes, const PointsNomogram::Scale& scale)
{
    std::vector<NomogramTick> ticks = scale.ticks;
    // Where the points turn back, the numbers change sides, so that each side reads in one direction.
    std::vector<bool> isBelow(ticks.size());
    const auto rises = [&](std::size_t to) { return ticks[to].points > ticks[to - 1].points; };
    for (std::size_t index = 2; index < ticks.size(); ++index)
        isBelow[index] = isBelow[index - 1] != (rises(index) != rises(index - 1));
    // Both ends come before the values between them.
    std::rotate(ticks.begin(), ticks.end() - 1, ticks.end());
    std::rotate(isBelow.begin(), isBelow.end() - 1, isBelow.end());
    axes.add(qt(scale.predictor), ticks, isBelow);
}

/// A label cannot be read off between two others, so each needs its place: above the axis, below it, or on a copy.
void addLabelAxes(NomogramAxes& axes, const PointsNomogram::Scale& scale)
{
    constexpr std::size_t mostAxes = 4;
    constexpr double letterWidth = 1.75;
    std::vector<NomogramTick> ticks = scale.ticks;
    std::ranges::stable_sort(ticks, {}, &NomogramTick::points);
    std::vector<double> sideEnds(2 * mostAxes, -HUGE_VAL);
    std::vector<std::vector<NomogramTick>> ticksOfAxis(mostAxes);
    std::vector<std::vector<bool>> isBelow(mostAxes);
    for (const NomogramTick& tick : ticks) {
        const double half =
            std::min(widestNomogramLabel, letterWidth * static_cast<double>(qt(tick.value).size())) / 2 + 1;
        auto side = std::ranges::find_if(sideEnds, [&](double end) { return end <= tick.points - half; });
        if (side == sideEnds.end())
            side = std::ranges::min_element(sideEnds);
        *side = tick.points + half;
        const auto place = static_cast<std::size_t>(side - sideEnds.begin());
        ticksOfAxis[place / 2].push_back(tick);
        isBelow[place / 2].push_back(place % 2 == 1);
    }
    for (std::size_t axis = 0; axis < mostAxes && !ticksOfAxis[axis].empty(); ++axis)
        axes.add(qt(scale.predictor), ticksOfAxis[axis], isBelow[axis], ticks.back().points);
}

} // namespace

Figure pointsNomogramFigure(const PointsNomogram& nomogram, const Spec& learner)
{
    Figure figure{.title = QObject::tr("Nomogram of %1 for %2").arg(qt(displayName(learner)), qt(nomogram.outcome)),
                  .hint = QObject::tr("Read each predictor's points on the top axis, and add them. Read the "
                                      "probability under the total."),
                  .x = {.minimum = -14, .maximum = 112, .hidden = true}};
    if (nomogram.heldPredictors > 0)
        figure.hint += ' ' + QObject::tr("Other predictors are held at their median or mode.");
    NomogramAxes axes(figure);
    axes.add(QObject::tr("Points"), evenTicks(0, 100, 10));
    for (const PointsNomogram::Scale& scale : nomogram.scales) {
        if (scale.continuous)
            addNumberAxis(axes, scale);
        else
            addLabelAxes(axes, scale);
    }

    // The totals end soon after the probabilities do, which leaves those room for their labels.
    const double most = std::min(nomogram.mostPoints(), nomogram.totalFor(0.9999));
    const double least = std::max(0.0, nomogram.totalFor(0.0001));
    const bool cropped = least < most;
    const double step = roundStep(cropped ? most - least : nomogram.mostPoints(), 12);
    const double low = cropped ? std::floor(least / step) * step : 0;
    const double high = std::ceil((cropped ? most : nomogram.mostPoints()) / step) * step;
    axes.add(QObject::tr("Total points"), evenTicks(low, high, step));
    std::vector<NomogramTick> probabilities;
    for (const double probability : nomogram.probabilityTicks()) {
        const double place = 100 * (nomogram.totalFor(probability) - low) / (high - low);
        if (place >= 0 && place <= 100)
            probabilities.push_back({formatSignificant(probability, 6), place});
    }
    axes.add(QObject::tr("Probability"), probabilities, std::vector(probabilities.size(), true));
    figure.printSize.setHeight(60 + 42 * static_cast<int>(figure.y.categories.size()));
    return figure;
}

} // namespace thymus
