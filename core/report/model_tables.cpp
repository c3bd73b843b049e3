#include "core/report/model_tables.h"

#include "core/base/json_lists.h"
#include "core/base/text.h"
#include "core/eval/comparison.h"
#include "core/eval/metrics.h"
#include "core/eval/significance.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <numbers>

namespace thymus {
namespace {

constexpr double waldQuantile = 1.959963984540054;

} // namespace

OddsRatio::OddsRatio(const Coefficient& coefficient)
    : ratio(std::exp(coefficient.value)),
      low(std::exp(coefficient.value - waldQuantile * coefficient.standardError)),
      high(std::exp(coefficient.value + waldQuantile * coefficient.standardError)),
      p(std::erfc(std::abs(coefficient.value / coefficient.standardError) / std::numbers::sqrt2))
{
}

std::string oddsRatioText(double value)
{
    if (!std::isfinite(value))
        return std::isnan(value) ? "–" : "∞";
    return value >= 0.01 && value < 1e4 ? formatFixed(value, std::abs(value - 1) < 0.002 ? 5 : 3)
                                        : formatSignificant(value, 4);
}

Table oddsRatioTable(const Schema& schema, const ModelSummary& summary, std::size_t limit)
{
    std::vector<Coefficient> lines = summary.coefficients;
    const Coefficient first = lines.empty() ? Coefficient() : lines.front();
    const bool manyClasses =
        std::ranges::any_of(lines, [&](const Coefficient& line) { return line.label != first.label; });
    const bool withErrors =
        std::ranges::any_of(lines, [](const Coefficient& line) { return !std::isnan(line.standardError); });
    const std::string& reference = schema.classes()[first.reference];
    Table table{manyClasses ? phrase("Odds ratios against \"%1\"", reference)
                            : phrase("Odds ratios for \"%1\" against \"%2\"", schema.classes()[first.label], reference),
                {phrase("Term"), "β", phrase("Odds ratio")}};
    if (withErrors)
        table.header.insert(table.header.end(), {phrase("95% interval"), phrase("SE"), "p"});
    if (manyClasses) {
        table.header.insert(table.header.begin(), phrase("Class"));
        table.textColumns = 2;
    }
    if (lines.size() > limit) {
        std::ranges::stable_sort(lines, std::greater(), &Coefficient::effect);
        lines.resize(limit);
    }
    const auto sized = [](double value) {
        return std::abs(value) < 0.001 && value != 0 ? formatSignificant(value, 2)
               : std::isnan(value)                   ? "–"
                                                     : formatFixed(value, 4);
    };
    for (const Coefficient& line : lines) {
        const OddsRatio odds(line);
        std::vector<std::string>& row = table.rows.emplace_back(manyClasses ? 1 : 0, schema.classes()[line.label]);
        row.insert(row.end(), {line.term, sized(line.value), oddsRatioText(odds.ratio)});
        if (withErrors)
            row.insert(row.end(),
                       {std::isnan(odds.low) ? "–" : oddsRatioText(odds.low) + " – " + oddsRatioText(odds.high),
                        sized(line.standardError), pValueText(odds.p)});
    }
    table.note = phrase("One more unit of a number, or one label in place of the other, multiplies the odds by its "
                        "ratio, which is exp(β).");
    if (lines.size() < summary.coefficients.size())
        table.note += ' ' + phrase("The %1 lines with the most effect are shown.", lines.size());
    for (const std::string& note : summary.notes)
        table.note += ' ' + note;
    return table;
}

Json oddsRatiosJson(const Schema& schema, const ModelSummary& summary)
{
    return listOf(summary.coefficients, [&](const Coefficient& line) {
        const OddsRatio odds(line);
        return Json{{"term", line.term},
                    {"class", schema.classes()[line.label]},
                    {"against", schema.classes()[line.reference]},
                    {"coefficient", line.value},
                    {"standard_error", line.standardError},
                    {"odds_ratio", odds.ratio},
                    {"interval", {odds.low, odds.high}},
                    {"p", odds.p}};
    });
}

std::string tuningScoreName(const Tuning& tuning)
{
    return phrase("Mean %1", criterionName(tuning.criterion));
}

Table tuningTable(const Spec& learner, const Tuning& tuning)
{
    Table table{phrase("Tuning of %1", displayName(learner)), tuning.keys, {}, tuning.keys.size()};
    table.header.insert(table.header.end(), {tuningScoreName(tuning), phrase("Std. dev."), phrase("Chosen")});
    for (const Tuning::Point& point : tuning.points) {
        std::vector<std::string>& row = table.rows.emplace_back(point.values);
        row.insert(row.end(), {scoreText(tuning.criterion, point.score), differenceText(tuning.criterion, point.spread),
                               &point == &tuning.points[tuning.chosen] ? phrase("yes") : ""});
    }
    table.note =
        phrase("The final model uses %1. These scores come from cross-validation inside its training rows. The "
               "best of them is optimistic, so report the score of the comparison, in which each fold chooses again.",
               tuning.settingsAt(tuning.chosen));
    return table;
}

Table importanceTable(const Spec& learner, const Importance& importance)
{
    Table table{phrase("Permutation importance for %1", displayName(learner)),
                {phrase("Predictor"), phrase("Log loss added"), phrase("Std. error"), phrase("Accuracy lost")}};
    for (const Importance::OfPredictor& one : importance.predictors) {
        table.rows.push_back({one.name, formatFixed(one.logLossAdded, 4), formatFixed(one.standardError, 4),
                              formatFixed(100 * one.accuracyLost, 2)});
    }
    table.note =
        (importance.heldOut ? phrase("Measured on %1 rows that the fitted models had not seen.", importance.testedRows)
                            : phrase("Measured on %1 of the given rows. On training rows, importance is too high.",
                                     importance.testedRows)) +
        ' ' +
        phrase(
            "Accuracy is in percentage points. Predictors that carry the same information can each look unimportant.");
    return table;
}

Json importanceJson(const Importance& importance)
{
    return listOf(importance.predictors, [](const Importance::OfPredictor& one) {
        return Json{{"predictor", one.name},
                    {"log_loss", one.logLossAdded},
                    {"standard_error", one.standardError},
                    {"accuracy", one.accuracyLost}};
    });
}

} // namespace thymus
