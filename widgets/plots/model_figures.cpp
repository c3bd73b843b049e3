#include "widgets/plots/model_figures.h"

#include "core/base/text.h"
#include "core/eval/metrics.h"
#include "core/learners/catalogue.h"
#include "core/report/model_tables.h"
#include "widgets/forms/parts.h"

#include <QCoreApplication>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

struct ModelText {
    Q_DECLARE_TR_FUNCTIONS(ModelFigures)
};

constexpr std::size_t mostListedRows = 20;

void addWhisker(Series& lines, QPointF from, QPointF to)
{
    lines.add(from.x(), from.y());
    lines.add(to.x(), to.y());
    lines.add(missingNumber, missingNumber);
}

void fitToListedRows(Figure& figure, std::size_t all)
{
    const auto shown = static_cast<std::size_t>(figure.y.categories.size());
    if (shown < all)
        figure.hint += ' ' + ModelText::tr("The first %1 of %2 are shown.").arg(countLabel(shown), countLabel(all));
    figure.printSize.setHeight(std::max(300, 130 + 18 * static_cast<int>(shown)));
}

/// Numbers rise; other values keep their order.
std::vector<std::string> valuesOfFirstKey(const Tuning& tuning)
{
    std::vector<std::string> values;
    for (const Tuning::Point& point : tuning.points) {
        if (std::ranges::count(values, point.values.front()) == 0)
            values.push_back(point.values.front());
    }
    std::ranges::stable_sort(values, {}, [](const std::string& value) { return parseNumber(value).value_or(0); });
    return values;
}

} // namespace

Figure tuningFigure(const Spec& learner, const Tuning& tuning, Ink ink)
{
    const std::vector<std::string> values = valuesOfFirstKey(tuning);
    const bool numeric = parseNumber(values.front()).has_value();
    const std::size_t lineCount = tuning.points.size() / values.size();
    Figure figure{
        .title = ModelText::tr("Tuning of %1").arg(qt(displayName(learner))),
        .hint = ModelText::tr("The mean score of each value, from cross-validation inside the training rows."),
        .x = {.label = qt(tuning.keys.front()), .categories = qt(values)},
        .y = {.label = qt(tuningScoreName(tuning)),
              .format = tuning.criterion == Criterion::Accuracy ? Axis::Format::Percent : Axis::Format::Number}};
    Series spreads{.name = ModelText::tr("± 1 standard deviation over the folds"), .ink = ink.faded(0.45), .size = 1};
    Series chosen{.kind = Series::Kind::Points,
                  .name = ModelText::tr("Chosen: %1").arg(qt(tuning.settingsAt(tuning.chosen))),
                  .ink = {&Theme::text},
                  .size = 11};
    for (std::size_t line = 0; line < lineCount; ++line) {
        const std::string settings = tuning.settingsAt(line);
        Series dots{.kind = Series::Kind::Points,
                    .name =
                        tuning.keys.size() > 1 ? qt(settings.substr(settings.find(", ") + 2)) : ModelText::tr("Mean"),
                    .ink = lineCount > 1 ? Ink::series(line) : ink,
                    .size = 6};
        for (std::size_t place = 0; place < values.size(); ++place) {
            for (std::size_t at = line; at < tuning.points.size(); at += lineCount) {
                const Tuning::Point& point = tuning.points[at];
                if (point.values.front() != values[place] || std::isnan(point.score))
                    continue;
                const auto x = static_cast<double>(place);
                dots.add(x, point.score);
                dots.tips << qt(tuning.settingsAt(at) + '\n' + scoreText(tuning.criterion, point.score));
                if (!std::isnan(point.spread))
                    addWhisker(spreads, {x, point.score - point.spread}, {x, point.score + point.spread});
                if (at == tuning.chosen) {
                    chosen.add(x, point.score);
                    chosen.tips << dots.tips.back();
                }
            }
        }
        if (numeric)
            figure.series.push_back({.x = dots.x, .y = dots.y, .ink = dots.ink, .tips = dots.tips});
        figure.series.push_back(std::move(dots));
    }
    if (lineCount == 1)
        figure.series.push_back(std::move(spreads));
    figure.series.push_back(std::move(chosen));
    return figure;
}

Figure effectsFigure(const Spec& learner, const ColumnEffects& effects, Ink ink)
{
    Figure figure{.title = ModelText::tr("Effects of the columns in %1").arg(qt(displayName(learner))),
                  .hint = qt(effects.definition()),
                  .x = {.label = ModelText::tr("Mean effect (%1)").arg(qt(effects.unitText()))}};
    Series bars{.kind = Series::Kind::Bars, .ink = ink.faded(0.8)};
    for (const auto& line : std::span(effects.lines).first(std::min(mostListedRows, effects.lines.size()))) {
        bars.add(line.effect, static_cast<double>(bars.x.size()));
        bars.tips << qt(line.name + '\n' + formatFixed(line.effect, 3));
        figure.y.categories << qt(line.name);
    }
    figure.series = {std::move(bars)};
    fitToListedRows(figure, effects.lines.size());
    return figure;
}

Figure importanceFigure(const Spec& learner, const Importance& importance, Ink ink)
{
    Figure figure{
        .title = ModelText::tr("Permutation importance for %1").arg(qt(displayName(learner))),
        .hint = ModelText::tr("How much the log loss rises when one column's cells are exchanged among the rows."),
        .x = {.label = ModelText::tr("Log loss added")}};
    Series bars{.kind = Series::Kind::Bars, .name = ModelText::tr("Mean"), .ink = ink.faded(0.7)};
    Series errors{.name = ModelText::tr("± 2 standard errors"), .ink = {&Theme::text}, .size = 1};
    for (const auto& one :
         std::span(importance.predictors).first(std::min(mostListedRows, importance.predictors.size()))) {
        const auto y = static_cast<double>(bars.x.size());
        figure.y.categories << qt(one.name);
        bars.add(one.logLossAdded, y);
        bars.tips << qt(one.name + '\n' + formatFixed(one.logLossAdded, 4));
        addWhisker(errors, {one.logLossAdded - 2 * one.standardError, y},
                   {one.logLossAdded + 2 * one.standardError, y});
    }
    figure.series = {std::move(bars), std::move(errors)};
    fitToListedRows(figure, importance.predictors.size());
    return figure;
}

Figure oddsRatioFigure(const Schema& schema, const ModelSummary& summary, Code label, Ink ink)
{
    std::vector<Coefficient> lines = summary.coefficients;
    const QString reference = lines.empty() ? QString() : qt(schema.classes()[lines.front().reference]);
    std::erase_if(lines, [label](const Coefficient& line) {
        return line.label != label || line.isIntercept || std::isnan(line.value);
    });
    std::ranges::stable_sort(lines, std::greater(), [](const Coefficient& line) { return line.effect; });
    Figure figure{
        .title = ModelText::tr("Effects for \"%1\" against \"%2\"").arg(qt(schema.classes()[label]), reference),
        .hint = ModelText::tr("The change of the log odds for one label, or for one standard deviation of a number."),
        .x = {.label = ModelText::tr("Log odds")},
        .guides = {Guide()}};
    Series intervals{.name = ModelText::tr("95% confidence interval"), .ink = ink};
    Series dots{.kind = Series::Kind::Points, .name = ModelText::tr("Estimate"), .ink = ink, .size = 8};
    for (const Coefficient& line : std::span(lines).first(std::min(mostListedRows, lines.size()))) {
        const auto y = static_cast<double>(dots.x.size());
        const OddsRatio odds(line);
        figure.y.categories << qt(line.term);
        const double unit = line.value != 0 ? line.effect / std::abs(line.value) : 0;
        dots.add(unit * line.value, y);
        dots.tips << qt(line.term) + '\n' + ModelText::tr("Odds ratio: %1").arg(qt(oddsRatioText(odds.ratio)));
        if (std::isfinite(std::log(odds.low) + std::log(odds.high)))
            addWhisker(intervals, {unit * std::log(odds.low), y}, {unit * std::log(odds.high), y});
    }
    if (!intervals.x.empty())
        figure.series.push_back(std::move(intervals));
    figure.series.push_back(std::move(dots));
    fitToListedRows(figure, lines.size());
    return figure;
}

} // namespace thymus
