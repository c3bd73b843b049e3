#include "core/explain/calculation.h"

#include "core/base/text.h"
#include "core/data/row_sample.h"
#include "core/explain/word_shares.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>
#include <utility>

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

void sortBySize(std::vector<Contribution>& parts, Contrast contrast)
{
    std::ranges::stable_sort(parts, std::greater(),
                             [&](const Contribution& part) { return std::abs(contrast.pointsOf(part)); });
}

std::vector<Contribution> pooledParts(const Schema& schema, std::vector<Contribution> parts)
{
    parts = splitIntoWords(schema, std::move(parts));
    // Places are sorted, since the parts are slow to move.
    std::vector<std::size_t> order(parts.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    if (!std::ranges::is_sorted(parts, {}, &Contribution::predictors))
        std::ranges::stable_sort(order, {}, [&](std::size_t place) -> const auto& { return parts[place].predictors; });
    std::vector<Contribution> pooled;
    pooled.reserve(parts.size());
    for (const std::size_t place : order) {
        Contribution& part = parts[place];
        if (pooled.empty() || part.predictors.empty() || pooled.back().predictors != part.predictors) {
            pooled.push_back(std::move(part));
            continue;
        }
        Contribution& sum = pooled.back();
        for (std::size_t label = 0; label < sum.evidence.size(); ++label)
            sum.evidence[label] = sum.weight * sum.evidence[label] + part.weight * part.evidence[label];
        sum.weight = 1;
        if (sum.predictors.size() == 1)
            sum.name = schema.predictors[sum.predictors.front()]->name;
    }
    return pooled;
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
    explanation->contributions = splitIntoWords(rows.schema(), std::move(explanation->contributions));
    sortBySize(explanation->contributions, contrast);
    Calculation calculation{std::move(*explanation), contrast, scores, scores};
    softmax(calculation.probabilities);
    return calculation;
}

std::vector<Contribution> pooledByPredictors(const Schema& schema, std::vector<Contribution> parts, Contrast contrast)
{
    std::vector<Contribution> pooled = pooledParts(schema, std::move(parts));
    sortBySize(pooled, contrast);
    return pooled;
}

TermEffects termEffects(const Model& model, const DataView& rows, const RunContext& context)
{
    constexpr std::size_t sampleCells = 200'000;
    const DataView sample = sampleOfRows(
        rows, std::clamp<std::size_t>(sampleCells / (rows.predictorCount() + 1), 20, 1000), context.seed());
    TermEffects effects;
    for (std::size_t row = 0; row < sample.rowCount(); ++row) {
        context.throwIfStopped();
        const std::optional<Explanation> explanation = model.explain(sample, row);
        if (!explanation)
            return {};
        for (const Contribution& part : explanation->contributions) {
            const auto [least, most] = std::ranges::minmax(part.evidence);
            TermEffect& effect = effects[part.name];
            effect.points += std::abs(part.weight) * (most - least) / static_cast<double>(sample.rowCount());
            effect.predictors = part.predictors;
        }
    }
    return effects;
}

std::vector<TermWeight> rankedTerms(std::vector<TermWeight> terms, const TermEffects& effects)
{
    std::ranges::stable_sort(terms, std::greater(), [&](const TermWeight& term) {
        const auto found = effects.find(term.name);
        return std::pair(found == effects.end() ? 0 : found->second.points, term.weight);
    });
    return terms;
}

void addEffectColumn(Table& table, const TermEffects& effects)
{
    if (effects.empty())
        return;
    table.header.push_back(phrase("Effect"));
    for (std::vector<std::string>& row : table.rows) {
        const auto found = effects.find(row.front());
        row.push_back(found == effects.end() ? std::string() : formatFixed(found->second.points, 3));
    }
    if (!table.note.empty())
        table.note += ' ';
    table.note += phrase("The effect is the mean change that a term makes to a row's log odds.");
}

std::string contributionText(const Contribution& part)
{
    const std::string value = shownValue(part);
    return value.empty() ? part.name : part.name + " = " + value;
}

Table calculationTable(const Schema& schema, const Calculation& calculation)
{
    const auto [favoured, rival] = calculation.contrast;
    const std::string& first = schema.classes()[favoured];
    const std::string& second = schema.classes()[rival];
    Table table{.title = phrase("Log odds of %1 against %2", first, second),
                .header = {phrase("Term"), phrase("Value"), phrase("Weight"), phrase("Evidence for %1", first),
                           phrase("Evidence for %1", second), phrase("Log odds"), phrase("Running total")},
                .textColumns = 2,
                .note = phrase("Log odds = weight × (evidence for %1 − evidence for %2), in natural logarithms. They "
                               "are rounded so that they add up to the total.",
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
    Table table{
        .title = phrase("From scores to probabilities"),
        .header = {phrase("Class"), phrase("Score"), phrase("exp(score − best)"), phrase("Probability")},
        .note = phrase(
            "A score is the prior plus each weight × evidence. A probability is the third column divided by its sum.")};
    const double best = std::ranges::max(calculation.scores);
    for (std::size_t label = 0; label < schema.classCount(); ++label) {
        table.rows.push_back({schema.classes()[label], calculationFigure(calculation.scores[label]),
                              calculationFigure(std::exp(calculation.scores[label] - best)),
                              calculationFigure(calculation.probabilities[label])});
    }
    return table;
}

} // namespace thymus
