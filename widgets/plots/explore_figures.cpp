#include "widgets/plots/explore_figures.h"

#include "core/base/text.h"
#include "core/math/information.h"
#include "widgets/forms/parts.h"

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t mostExploredLines = 25;
constexpr std::size_t mostOutlierDots = 200;
/// Half of a box's or a bar's thickness.
constexpr double exploredHalfBar = 0.3;

bool areaTouchesLine(const QRectF& area, std::size_t line)
{
    return area.top() <= static_cast<double>(line) + exploredHalfBar &&
           area.bottom() >= static_cast<double>(line) - exploredHalfBar;
}

bool areaSpans(const QRectF& area, double x)
{
    return x >= area.left() && x <= area.right();
}

void fitPrintHeight(Figure& figure, int lineHeight)
{
    figure.printSize.setHeight(std::clamp(150 + lineHeight * static_cast<int>(figure.y.categories.size()), 240, 640));
}

/// Of too many outliers, an even choice that includes the least and the greatest.
template <class Place>
void addOutlierDots(Series& dots, const Column& column, const Spread& spread, std::size_t line, const Place& placeOf)
{
    const std::size_t count = std::min(spread.outliers.size(), mostOutlierDots);
    for (std::size_t dot = 0; dot < count; ++dot) {
        const RowIndex row = spread.outliers[dot * (spread.outliers.size() - 1) / std::max<std::size_t>(1, count - 1)];
        dots.add(placeOf(row), static_cast<double>(line));
        dots.tips << QObject::tr("Row %1").arg(countLabel(row + 1)) + '\n' +
                         qt(column.name() + ": " + column.cellText(row));
    }
}

QString thinnedDotsText(const Spread& spread)
{
    return spread.outliers.size() > mostOutlierDots
               ? ' ' + QObject::tr("At most %1 dots are drawn on a line.").arg(mostOutlierDots)
               : QString();
}

void addBox(Figure& figure, const Column& column, const Spread& spread, std::size_t line)
{
    const auto y = static_cast<double>(line);
    const FiveNumbers& five = spread.five;
    const auto text = [&](double value) { return qt(statisticText(column.attribute(), value)); };
    const QString tip =
        QObject::tr("%1\nMedian: %2\nQ1 to Q3: %3 to %4")
            .arg(qt(spread.name), text(five.median), text(five.lowerQuartile), text(five.upperQuartile));
    const Ink ink = Ink::series(line);
    constexpr double cap = exploredHalfBar / 2;
    figure.series.push_back({.kind = Series::Kind::Bars,
                             .x = {five.upperQuartile},
                             .y = {y},
                             .base = {five.lowerQuartile},
                             .ink = ink.faded(0.55),
                             .size = 2 * exploredHalfBar,
                             .tips = {tip}});
    for (const auto& [quartile, end] :
         {std::pair(five.lowerQuartile, spread.whiskers.low), std::pair(five.upperQuartile, spread.whiskers.high)})
        figure.series.push_back({.x = {quartile, end, end, end},
                                 .y = {y, y, y - cap, y + cap},
                                 .ink = ink,
                                 .size = 1.5,
                                 .tips = QStringList(4, tip)});
    figure.series.push_back({.x = {five.median, five.median},
                             .y = {y - exploredHalfBar, y + exploredHalfBar},
                             .ink = {&Theme::text},
                             .tips = {tip, tip}});
    Series dots{.kind = Series::Kind::Points, .ink = ink.faded(0.7), .size = 6};
    addOutlierDots(dots, column, spread, line, [&](RowIndex row) { return column.numbers()[row]; });
    figure.series.push_back(std::move(dots));
}

} // namespace

PickableFigure boxFigure(const ColumnPtr& column, const RowGroups& groups, const std::vector<Spread>& spreads)
{
    Figure figure{
        .title = groups.columnName.empty() ? qt(column->name())
                                           : QObject::tr("%1 by %2").arg(qt(column->name()), qt(groups.columnName)),
        .hint = QObject::tr("A box runs from Q1 to Q3, with a line at the median. Dots are outliers."),
        .x = {.label = qt(column->name()),
              .format = column->attribute().type == ColumnType::Date ? Axis::Format::Date : Axis::Format::Number},
        .y = {.label = qt(groups.columnName), .categories = qt(groups.names)}};
    QString thinned;
    for (std::size_t line = 0; line < spreads.size(); ++line) {
        if (spreads[line].summary.present > 0)
            addBox(figure, *column, spreads[line], line);
        thinned = std::max(thinned, thinnedDotsText(spreads[line]));
    }
    figure.hint += thinned;
    fitPrintHeight(figure, 44);
    return {figure, [column, codes = std::make_shared<const Buffer<Code>>(groups.codes)](const QRectF& area) {
                std::vector<RowIndex> rows = rowNumbers(codes->size());
                std::erase_if(rows, [&](RowIndex row) {
                    return (*codes)[row] == missingCode || !areaTouchesLine(area, (*codes)[row]) ||
                           !areaSpans(area, column->numbers()[row]);
                });
                return rows;
            }};
}

PickableFigure outlierFigure(std::vector<ColumnSpread> spreads)
{
    std::erase_if(spreads, [](const ColumnSpread& one) { return one.spread.outliers.empty(); });
    Figure figure{.title = QObject::tr("Outliers"),
                  .hint = QObject::tr("Each dot is a row. Dots outside the dashed lines are outliers.") +
                          thinnedDotsText(spreads.front().spread),
                  .x = {QObject::tr("Interquartile ranges below Q1 or above Q3")},
                  .series = {{.kind = Series::Kind::Points, .ink = Ink().faded(0.6), .size = 6}},
                  .guides = {{Qt::Vertical, -outlierDistance}, {Qt::Vertical, outlierDistance}}};
    if (spreads.size() > mostExploredLines) {
        figure.hint += ' ' + QObject::tr("The %1 columns with the most outliers are drawn.").arg(mostExploredLines);
        spreads.resize(mostExploredLines);
    }
    for (const ColumnSpread& one : spreads) {
        addOutlierDots(figure.series.front(), *one.column, one.spread, figure.y.categories.size(),
                       [&](RowIndex row) { return one.distanceOf(row); });
        figure.y.categories << qt(one.spread.name);
    }
    fitPrintHeight(figure, 22);
    return {figure,
            [lines = std::make_shared<const std::vector<ColumnSpread>>(std::move(spreads))](const QRectF& area) {
                std::vector<RowIndex> rows;
                for (std::size_t line = 0; line < lines->size(); ++line) {
                    std::ranges::copy_if((*lines)[line].spread.outliers, std::back_inserter(rows), [&](RowIndex row) {
                        return areaTouchesLine(area, line) && areaSpans(area, (*lines)[line].distanceOf(row));
                    });
                }
                return rows;
            }};
}

PickableFigure crossTabFigure(CrossTab crossTab)
{
    const auto shown = std::make_shared<const CrossTab>(std::move(crossTab));
    Figure figure{.title = QObject::tr("%1 within %2").arg(qt(shown->across.columnName), qt(shown->down.columnName)),
                  .hint = QObject::tr("If the two columns are independent, all bars are divided alike."),
                  .x = {QObject::tr("Share of rows"), 0, 1, Axis::Format::Percent},
                  .y = {.label = qt(shown->down.columnName), .categories = qt(shown->down.names)}};
    const std::vector<double> totals = rowTotals(shown->counts);
    std::vector<double> stacked(totals.size());
    for (std::size_t part = 0; part < shown->counts.columns(); ++part) {
        Series bars{.kind = Series::Kind::Bars,
                    .name = qt(shown->across.names[part]),
                    .ink = Ink::series(part),
                    .size = 2 * exploredHalfBar};
        for (std::size_t line = 0; line < totals.size(); ++line) {
            const double count = shown->counts(line, part);
            bars.base.push_back(stacked[line]);
            bars.add(stacked[line] += count > 0 ? count / totals[line] : 0, static_cast<double>(line));
            bars.tips << qt(shown->down.names[line]) + '\n' + bars.name + ": " +
                             qt(countWithShare(static_cast<std::size_t>(count),
                                               static_cast<std::size_t>(totals[line])));
        }
        figure.series.push_back(std::move(bars));
    }
    fitPrintHeight(figure, 32);
    return {figure, [shown, bars = figure.series](const QRectF& area) {
                std::vector<RowIndex> rows = rowNumbers(shown->down.codes.size());
                std::erase_if(rows, [&](RowIndex row) {
                    const Code line = shown->down.codes[row];
                    const Code part = shown->across.codes[row];
                    return line == missingCode || part == missingCode || !areaTouchesLine(area, line) ||
                           bars[part].base[line] > area.right() || bars[part].x[line] < area.left();
                });
                return rows;
            }};
}

PickableFigure associationFigure(const Associations& associations)
{
    constexpr std::size_t mostWithValues = 10;
    Figure figure{.title = QObject::tr("Associations"),
                  .hint = qt(phrase("Pearson's r for two numeric columns, Cramér's V for two nominal ones, and eta for "
                                    "one of each. 0 means no association.") +
                             ' ' + associations.limits)
                              .trimmed(),
                  .x = {QObject::tr("Number of the column")},
                  .heatMap = HeatMap{associations.values, QObject::tr("Association"), -1, 1, true},
                  .printSize = {605, 520}};
    const std::size_t size = associations.columns.size();
    for (std::size_t row = 0; row < size; ++row) {
        figure.x.categories << QString::number(row + 1);
        figure.y.categories << QString("%1 (%2)").arg(qt(associations.columns[row]->name())).arg(row + 1);
        for (std::size_t column = 0; column < size && size <= mostWithValues; ++column) {
            if (const double value = associations.values(row, column); row != column && !std::isnan(value))
                figure.annotations.push_back(
                    {static_cast<double>(column), static_cast<double>(row), qt(formatFixed(value, 2))});
        }
    }
    return {figure};
}

PickableFigure missingFigure(MissingPatterns missing)
{
    const auto shown = std::make_shared<const MissingPatterns>(std::move(missing));
    Figure figure{
        .title = QObject::tr("Missing cells"),
        .hint = QObject::tr("A pattern is a set of columns that are missing together. The most common is on the left."),
        .x = {QObject::tr("Pattern")},
        .series = {{.kind = Series::Kind::Bars, .name = QObject::tr("Missing"), .size = 0.86},
                   {.kind = Series::Kind::Bars,
                    .name = QObject::tr("Present"),
                    .ink = Ink{&Theme::muted}.faded(0.18),
                    .size = 0.86}}};
    if (shown->columns.size() > mostExploredLines)
        figure.hint +=
            ' ' + QObject::tr("The %1 columns with the most missing cells are drawn.").arg(mostExploredLines);
    for (std::size_t pattern = 0; pattern < shown->patterns.size(); ++pattern)
        figure.x.categories << QString::number(pattern + 1);
    for (std::size_t line = 0; line < std::min(mostExploredLines, shown->columns.size()); ++line) {
        const MissingPatterns::Gappy& gappy = shown->columns[line];
        figure.y.categories << qt(gappy.column->name() + ": " + countWithShare(gappy.missing, shown->rowCount));
        for (std::size_t pattern = 0; pattern < shown->patterns.size(); ++pattern) {
            Series& cells = figure.series[shown->isMissing(pattern, line) ? 0 : 1];
            cells.base.push_back(static_cast<double>(pattern) - 0.45);
            cells.add(static_cast<double>(pattern) + 0.45, static_cast<double>(line));
            cells.tips
                << qt(gappy.column->name()) + ": " + cells.name + '\n' +
                       QObject::tr("Rows with this pattern: %1").arg(countLabel(shown->patterns[pattern].size()));
        }
    }
    fitPrintHeight(figure, 24);
    return {figure, [shown](const QRectF& area) {
                std::vector<RowIndex> rows;
                for (std::size_t pattern = 0; pattern < shown->patterns.size(); ++pattern) {
                    if (areaSpans(area.adjusted(-0.4, 0, 0.4, 0), static_cast<double>(pattern)))
                        rows.insert(rows.end(), shown->patterns[pattern].begin(), shown->patterns[pattern].end());
                }
                return rows;
            }};
}

} // namespace thymus
