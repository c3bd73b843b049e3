#include "widgets/plots/study_figures.h"

#include "widgets/forms/parts.h"
#include "widgets/theme/short_labels.h"

#include <algorithm>

namespace thymus {
namespace {

void addStroke(Series& series, std::initializer_list<QPointF> points)
{
    for (const QPointF point : points)
        series.add(point.x(), point.y());
    series.add(missingNumber, missingNumber);
}

/// The axis of ranks lies at y = 0, with the critical difference above it. A unit of y is a line of text.
void addRankRuler(Figure& figure, std::size_t learners, double criticalDifference)
{
    const auto last = static_cast<double>(learners);
    Series ruler{.ink = {&Theme::text}, .size = 1};
    addStroke(ruler, {{1, 0}, {last, 0}});
    for (std::size_t rank = 1; rank <= learners; rank += 1 + learners / 16) {
        const auto x = static_cast<double>(rank);
        addStroke(ruler, {{x, 0}, {x, -0.25}});
        figure.annotations.push_back({x, -0.25, QString::number(rank), Qt::AlignHCenter | Qt::AlignBottom});
    }
    const double end = std::min(1 + criticalDifference, last);
    addStroke(ruler, {{1, -1.65}, {1, -1.35}, {1, -1.5}, {end, -1.5}});
    if (1 + criticalDifference <= last)
        addStroke(ruler, {{end, -1.65}, {end, -1.35}});
    figure.annotations.push_back({1, -1.65, QObject::tr("Critical difference %1").arg(criticalDifference, 0, 'f', 2),
                                  Qt::AlignLeft | Qt::AlignBottom});
    figure.series.push_back(std::move(ruler));
}

} // namespace

Figure criticalDifferenceFigure(const Study& study, const StudyFocus& focus, const StudySummary& summary)
{
    const FriedmanTest& test = summary.friedman.value();
    const QStringList labels = qt(study.plan.learnerLabels());
    const std::vector<std::size_t> order = summary.ranking();
    std::vector<double> ranks;
    std::ranges::transform(order, std::back_inserter(ranks),
                           [&](std::size_t learner) { return test.meanRanks[learner]; });
    const auto runs = indistinguishableRuns(ranks, test.criticalDifference);

    Figure figure{QObject::tr("%1: mean ranks").arg(qt(measureName(focus.measure))),
                  QObject::tr("Further left is better. Learners joined by a thick bar do not differ significantly "
                              "(Nemenyi's test, 5% level).")};
    addRankRuler(figure, order.size(), test.criticalDifference);
    const auto last = static_cast<double>(order.size());
    const double overhang = 0.03 * (last - 1);
    const double firstLine = 1 + 0.35 * static_cast<double>(runs.size());
    const std::size_t onLeft = (order.size() + 1) / 2;
    const QStringList names = elidedApart(labels, QFontMetrics(themeFont(11)), 160);
    double labelShare = 0;
    for (std::size_t place = 0; place < order.size(); ++place) {
        const bool left = place < onLeft;
        const double y = firstLine + static_cast<double>(left ? place : order.size() - 1 - place);
        const double x = left ? 1 - overhang : last + overhang;
        const QString& name = names[static_cast<int>(order[place])];
        const QString text = QStringLiteral("%1  %2").arg(name, QString::number(ranks[place], 'f', 2));
        labelShare = std::max(labelShare, (QFontMetrics(themeFont(11)).horizontalAdvance(text) + 12) / 590.0);
        Series line{.ink = modelInk(study.plan.experiment.learners, order[place]), .size = 1.5};
        addStroke(line, {{ranks[place], 0}, {ranks[place], y}, {x, y}});
        figure.series.push_back(std::move(line));
        figure.annotations.push_back({x, y, text, Qt::AlignVCenter | (left ? Qt::AlignRight : Qt::AlignLeft)});
    }
    Series bars{.ink = {&Theme::text}, .size = 3.5};
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const double y = 0.45 + 0.35 * static_cast<double>(run);
        addStroke(bars, {{ranks[runs[run].first] - overhang / 3, y}, {ranks[runs[run].second] + overhang / 3, y}});
    }
    if (!runs.empty())
        figure.series.push_back(std::move(bars));

    // Labels take the same share of the width on each side.
    const double margin = overhang + (last - 1 + 2 * overhang) * labelShare / (1 - 2 * labelShare);
    const double bottom = firstLine + static_cast<double>(onLeft) - 0.4;
    figure.x = {.label = QObject::tr("Mean rank"), .minimum = 1 - margin, .maximum = last + margin, .hidden = true};
    figure.y = {.minimum = -2.5, .maximum = bottom, .reversed = true, .hidden = true};
    figure.printSize.setHeight(70 + static_cast<int>(21 * (bottom + 2.5)));
    return figure;
}

Figure pairwiseFigure(const Study& study, const StudyFocus& focus, const StudySummary& summary, std::size_t learner)
{
    const QStringList labels = qt(study.plan.learnerLabels());
    const QString& name = labels[static_cast<int>(learner)];
    const QString& reference = labels[static_cast<int>(focus.reference)];
    const auto points = [](const QString& legend, QColor Theme::* colour, double size) {
        return Series{.kind = Series::Kind::Points, .name = legend, .ink = Ink{colour}.faded(0.8), .size = size};
    };
    // In the order of `Outcome`.
    std::array groups{points(QObject::tr("Significantly better"), &Theme::accent, 8),
                      points(QObject::tr("No significant difference"), &Theme::muted, 6),
                      points(QObject::tr("Significantly worse"), &Theme::warning, 8)};
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const StudyRow* row : summary.rows) {
        const double x = measureOf(*row->cells[focus.reference], focus.measure);
        const double y = measureOf(*row->cells[learner], focus.measure);
        const Outcome outcome = outcomeOf(*row->cells[learner], *row->cells[focus.reference], focus.measure);
        Series& group = groups[static_cast<std::size_t>(outcome)];
        group.add(x, y);
        group.tips << QObject::tr("%1: %2 against %3")
                          .arg(qt(row->name), qt(measureText(focus.measure, y)), qt(measureText(focus.measure, x)));
        low = std::min({low, x, y});
        high = std::max({high, x, y});
    }

    const QString measure = qt(measureName(focus.measure));
    Figure figure{QObject::tr("%1 against %2").arg(name, reference),
                  (isLowerBetter(focus.measure)
                       ? QObject::tr("Each point is a data set. Below the diagonal, %1 is better.")
                       : QObject::tr("Each point is a data set. Above the diagonal, %1 is better."))
                      .arg(name),
                  {QObject::tr("%1 of %2").arg(measure, reference)},
                  {QObject::tr("%1 of %2").arg(measure, name)}};
    if (low <= high) {
        const double margin = std::max(high - low, 0.1 * high) * 0.04;
        figure.x.minimum = figure.y.minimum = low - margin;
        figure.x.maximum = figure.y.maximum = high + margin;
        const std::vector<double> ends{low - margin, high + margin};
        figure.series.push_back({.x = ends, .y = ends, .ink = {&Theme::muted}, .size = 1, .dash = Qt::DashLine});
    }
    std::ranges::copy_if(groups, std::back_inserter(figure.series),
                         [](const Series& group) { return !group.x.empty(); });
    figure.legend = Figure::Legend::BottomRight;
    figure.printSize = {460, 440};
    return figure;
}

} // namespace thymus
