#include "core/explain/calculation.h"

#include "core/base/text.h"
#include "core/math/softmax.h"

namespace thymus {
namespace {

constexpr int calculationDecimals = 4;

std::string calculationFigure(double value)
{
    return formatFixed(value, calculationDecimals);
}

std::string signedFigure(double value, int decimals)
{
    const std::string text = formatFixed(value, decimals);
    return value > 0 && text.find_first_not_of("0.") != std::string::npos ? '+' + text : text;
}

std::string shownValue(const Contribution& part)
{
    return part.value.empty() && !part.predictors.empty() ? phrase("missing") : part.value;
}

} // namespace

Contrast Contrast::of(Code favoured, std::span<const double> probabilities)
{
    // No probability reaches this threshold, so the decision falls on the likeliest other class.
    return {favoured, Decision{.positive = favoured, .threshold = 2}.decide(probabilities)};
}

std::vector<double> rowProbabilities(const Model& model, const DataView& rows, std::size_t row)
{
    std::vector<double> probabilities(rows.classCount());
    model.logScores(rows.slice(row, row + 1), probabilities);
    softmax(probabilities);
    return probabilities;
}

std::optional<Calculation> calculate(const Model& model, const DataView& rows, std::size_t row, Contrast contrast)
{
    std::optional<Explanation> explanation = model.explain(rows, row);
    if (!explanation)
        return std::nullopt;
    std::vector<double> scores = explanation->prior;
    for (const Contribution& part : explanation->contributions) {
        for (std::size_t label = 0; label < scores.size(); ++label)
            scores[label] += part.weight * part.evidence[label];
    }
    std::ranges::stable_sort(explanation->contributions, std::greater(),
                             [&](const Contribution& part) { return std::abs(contrast.pointsOf(part)); });
    Calculation calculation{std::move(*explanation), contrast, scores, scores};
    softmax(calculation.probabilities);
    return calculation;
}

std::string contributionText(const Contribution& part)
{
    const std::string value = shownValue(part);
    return value.empty() ? part.name : part.name + " = " + value;
}

std::vector<std::string> mainReasons(const Model& model, const DataView& rows, std::size_t row, Contrast contrast,
                                     std::size_t count)
{
    constexpr double leastPoints = 0.005;
    const std::optional<Explanation> explanation = model.explain(rows, row);
    if (!explanation)
        return {};
    std::vector<std::pair<double, const Contribution*>> helpers;
    for (const Contribution& part : explanation->contributions) {
        if (const double points = contrast.pointsOf(part); points >= leastPoints)
            helpers.emplace_back(-points, &part);
    }
    std::ranges::sort(helpers);
    std::vector<std::string> reasons;
    for (const auto& [negated, part] : std::span(helpers).first(std::min(count, helpers.size())))
        reasons.push_back(contributionText(*part) + " (" + signedFigure(-negated, 2) + ')');
    return reasons;
}

Table calculationTable(const Schema& schema, const Calculation& calculation)
{
    const auto [favoured, rival] = calculation.contrast;
    const std::string& first = schema.classes()[favoured];
    const std::string& second = schema.classes()[rival];
    Table table{.title = phrase("Log odds of %1 against %2", first, second),
                .header = {phrase("Term"), phrase("Value"), phrase("Weight"), phrase("Evidence for %1", first),
                           phrase("Evidence for %1", second), phrase("Points"), phrase("Sum so far")},
                .textColumns = 2,
                .note = phrase("Points = weight × (evidence for %1 − evidence for %2), in natural logarithms. They are "
                               "rounded so that they add up to the sum.",
                               first, second)};
    // Rounding the running sum, not each line, keeps the printed column exact.
    const double scale = std::pow(10.0, calculationDecimals);
    double sum = 0;
    double printedSum = 0;
    const auto addLine = [&](const Contribution& part) {
        sum += calculation.contrast.pointsOf(part);
        const double before = std::exchange(printedSum, std::round(sum * scale) / scale);
        table.rows.push_back({part.name, shownValue(part), calculationFigure(part.weight),
                              calculationFigure(part.evidence[favoured]), calculationFigure(part.evidence[rival]),
                              signedFigure(printedSum - before, calculationDecimals), calculationFigure(printedSum)});
    };
    addLine({phrase("Prior"), {}, {}, 1, calculation.explanation.prior});
    std::ranges::for_each(calculation.explanation.contributions, addLine);
    table.rows.push_back({phrase("Total"),
                          {},
                          {},
                          calculationFigure(calculation.scores[favoured]),
                          calculationFigure(calculation.scores[rival]),
                          signedFigure(printedSum, calculationDecimals),
                          calculationFigure(printedSum)});
    return table;
}

Table posteriorTable(const Schema& schema, const Calculation& calculation)
{
    Table table{.title = phrase("From scores to probabilities"),
                .header = {phrase("Class"), phrase("Score"), phrase("exp(score − best)"), phrase("Probability")},
                .note = phrase("A score is the prior plus each weight × evidence. A probability is its share of the "
                               "third column.")};
    const double best = std::ranges::max(calculation.scores);
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        table.rows.push_back({schema.classes()[label], calculationFigure(calculation.scores[label]),
                              calculationFigure(std::exp(calculation.scores[label] - best)),
                              calculationFigure(calculation.probabilities[label])});
    }
    return table;
}

} // namespace thymus
