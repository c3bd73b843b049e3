#include "widgets/pages/explain/what_if_figure.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// About how many letters fit along the points axis, at the narrowest that it is drawn.
constexpr double nomogramLetters = 72;

/// Names as many values as fit without touching: the chosen one, then the two ends, then the others.
void nameNomogramValues(Figure& figure, const NomogramAxis& axis, const QStringList& names, const QString& chosen,
                        double y, double letter)
{
    std::vector<std::size_t> order(axis.points.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    const auto [low, high] = std::ranges::minmax_element(axis.points);
    order.insert(order.begin(), {static_cast<std::size_t>(low - axis.points.begin()),
                                 static_cast<std::size_t>(high - axis.points.begin())});

    const auto brief = [](const QString& whole) { return whole.size() > 18 ? whole.left(17) + "…" : whole; };
    const double half = letter * static_cast<double>(brief(chosen).size()) / 2;
    const double centre =
        std::min(std::max(axis.current, figure.x.minimum.value_or(0) + half), figure.x.maximum.value_or(0) - half);
    figure.annotations.push_back({centre, y - 0.08, brief(chosen), Qt::AlignBottom | Qt::AlignHCenter, {}});
    std::vector<std::pair<double, double>> taken{{centre - half, centre + half}};
    for (const std::size_t value : order) {
        const QString name = brief(names[static_cast<qsizetype>(value)]);
        const double x = axis.points[value];
        const double width = letter * static_cast<double>(name.size() + 2);
        // The ends' names lean outwards where there is room, so that a short line can have both.
        const bool leansLeft = value == order[0] ? x - width >= figure.x.minimum : x + width > figure.x.maximum;
        const bool end = value == order[0] || value == order[1];
        const double left = !end ? x - width / 2 : leansLeft ? x - width : x;
        if (left < figure.x.minimum || left + width > figure.x.maximum ||
            std::ranges::any_of(taken,
                                [&](const auto& other) { return left < other.second && other.first < left + width; }))
            continue;
        taken.emplace_back(left, left + width);
        figure.annotations.push_back({x,
                                      y - 0.08,
                                      name,
                                      Qt::AlignBottom | (!end        ? Qt::AlignHCenter
                                                         : leansLeft ? Qt::AlignRight
                                                                     : Qt::AlignLeft),
                                      {&Theme::muted}});
    }
}

} // namespace

Figure nomogramFigure(const ExplainSubject& subject, const Nomogram& nomogram, const Situation& situation, Code target)
{
    const QString label = qt(subject.schema().target->name + " = " + subject.schema().classes()[target]);
    Figure figure{.title = ExplainTab::tr("Log odds of %1 by value").arg(label),
                  .hint = ExplainTab::tr("Values to the right raise the probability. Adding 1 to the log odds "
                                         "multiplies the odds by 2.7. Click a value to try it."),
                  .x = {.label = ExplainTab::tr("Change in log odds from the median or mode")}};
    double low = -0.1;
    double high = 0.1;
    for (const NomogramAxis& axis : nomogram.axes) {
        low = std::min({low, axis.current, std::ranges::min(axis.points)});
        high = std::max({high, axis.current, std::ranges::max(axis.points)});
    }
    figure.x.minimum = low - 0.1 * (high - low);
    figure.x.maximum = high + 0.1 * (high - low);

    Series lines{.ink = Ink{&Theme::muted}.faded(0.45)};
    Series values{
        .kind = Series::Kind::Points, .name = ExplainTab::tr("Possible value"), .ink = {&Theme::muted}, .size = 5};
    Series chosen{.kind = Series::Kind::Points, .name = ExplainTab::tr("Chosen value"), .size = 11};
    for (const NomogramAxis& axis : nomogram.axes) {
        const Attribute& attribute = *subject.schema().predictors[axis.predictor];
        const auto y = static_cast<double>(figure.y.categories.size());
        const auto addMark = [&](Series& series, double value, double points) {
            series.add(points, y);
            series.tips << qt(attribute.name + " = " + situationText(attribute, value) + '\n' + formatFixed(points, 2));
        };
        figure.y.categories << qt(attribute.name);
        for (const double x : {std::ranges::min(axis.points), std::ranges::max(axis.points), missingNumber})
            lines.add(x, std::isnan(x) ? x : y);
        QStringList names;
        for (std::size_t index = 0; index < axis.points.size(); ++index) {
            const double value = subject.scales[axis.predictor].values[index];
            addMark(values, value, axis.points[index]);
            names << qt(situationText(attribute, value));
        }
        addMark(chosen, situation[axis.predictor], axis.current);
        nameNomogramValues(figure, axis, names, qt(situationText(attribute, situation[axis.predictor])), y,
                           1.2 * (high - low) / nomogramLetters);
    }
    figure.y.minimum = -0.8;
    figure.series = {std::move(lines), std::move(values), std::move(chosen)};
    figure.printSize.setHeight(140 + 32 * static_cast<int>(nomogram.axes.size()));
    return figure;
}

} // namespace thymus
