#include "core/explain/textbook.h"

#include "core/base/text.h"
#include "core/explain/calculation.h"
#include "core/math/information.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace thymus {
namespace {

std::string factorText(double factor)
{
    return formatSignificant(factor < shownAsZero ? 0 : factor, 4);
}

/// Whole, however large. Weighted rows give counts with a fraction.
std::string countText(double count)
{
    return count >= 1e5 ? formatFixed(count, 0) : formatSignificant(count, 6);
}

/// Such as "2/9 = 0.2222", or "(2 + 1)/(9 + 3) = 0.25".
std::string fractionText(double count, double total, double added, std::size_t outcomes, double probability)
{
    if (added == 0)
        return phrase("%1/%2 = %3", countText(count), countText(total), factorText(probability));
    return phrase("(%1 + %2)/(%3 + %4) = %5", countText(count), formatSignificant(added, 4), countText(total),
                  added * static_cast<double>(outcomes), factorText(probability));
}

/// `totals` are those of the counts' columns.
std::string fractionText(const Likelihoods& table, std::span<const double> totals, std::size_t value, std::size_t c)
{
    if (totals.empty() || totals[c] <= 0)
        return factorText(table.probabilities(value, c));
    return fractionText(table.counts(value, c), totals[c], table.added, table.values.size(),
                        table.probabilities(value, c));
}

std::string priorText(const ProbabilityTables& tables, std::size_t c)
{
    const std::vector<double>& counts = tables.classCounts;
    if (counts.empty())
        return factorText(tables.priors[c]);
    return fractionText(counts[c], std::accumulate(counts.begin(), counts.end(), 0.0), tables.added, counts.size(),
                        tables.priors[c]);
}

std::vector<double> totalsOfCounts(const Likelihoods& table)
{
    return table.counts.rows() > 0 ? columnTotals(table.counts) : std::vector<double>();
}

/// From its logarithm, since a long product is too small for a double.
std::string productText(double logarithm)
{
    const double exponent = std::floor(logarithm / std::numbers::ln10);
    return exponent > -290 && exponent < 290
               ? formatSignificant(std::exp(logarithm), 4)
               : formatFixed(std::exp(logarithm - exponent * std::numbers::ln10), 3) + 'e' + formatFixed(exponent, 0);
}

template <class CellOfClass>
void addClassRow(Table& table, std::vector<std::string> row, const CellOfClass& cellOf)
{
    for (std::size_t c = 0; row.size() < table.header.size(); ++c)
        row.push_back(cellOf(c));
    table.rows.push_back(std::move(row));
}

} // namespace

Table probabilityTable(const Schema& schema, const ProbabilityTables& tables)
{
    Table table{phrase("Probability tables"),
                {phrase("Predictor"), phrase("Value")},
                {},
                2,
                phrase("There is a column for each class. A fraction is P(value | class): the rows of the class with "
                       "that value, divided by the rows of the class with any value.")};
    if (std::ranges::any_of(schema.predictors, &Attribute::isText))
        table.note +=
            ' ' +
            phrase("For a text, it is the count of the word in the class, divided by the count of all its words.");
    table.header.insert(table.header.end(), schema.classes().begin(), schema.classes().end());
    addClassRow(table, {schema.target->name, phrase("Prior")}, [&](std::size_t c) { return priorText(tables, c); });
    for (const Likelihoods& one : tables.predictors) {
        const std::vector<double> totals = totalsOfCounts(one);
        for (std::size_t value = 0; value < one.values.size(); ++value)
            addClassRow(table, {one.predictor, one.values[value]},
                        [&](std::size_t c) { return fractionText(one, totals, value, c); });
        if (one.means.empty())
            continue;
        addClassRow(table, {one.predictor, phrase("Mean")},
                    [&](std::size_t c) { return formatSignificant(one.means[c], 6); });
        addClassRow(table, {one.predictor, phrase("Standard deviation")},
                    [&](std::size_t c) { return formatSignificant(one.deviations[c], 6); });
    }
    return table;
}

Table productTable(const Schema& schema, const ProbabilityTables& tables, const Explanation& explanation)
{
    Table table{phrase("The calculation as a product"),
                {phrase("Factor")},
                {},
                1,
                phrase("The factor of a numeric predictor is its Gaussian density. A class's probability is its "
                       "product divided by the sum of the products.")};
    table.header.insert(table.header.end(), schema.classes().begin(), schema.classes().end());
    addClassRow(table, {phrase("Prior")}, [&](std::size_t c) { return priorText(tables, c); });
    std::vector<double> scores = explanation.prior;
    std::vector<bool> vetoed(scores.size());
    const auto addFactor = [&](const Likelihoods& one, const std::string& name, const std::vector<double>& logs) {
        // Two values with the same likelihoods have the same fractions, so either will do.
        const auto isEvidence = [](double probability, double evidence) {
            return std::abs(std::exp(evidence) - probability) <= 1e-12 * probability + 1e-299;
        };
        std::size_t value = 0;
        while (value < one.values.size() && !std::ranges::equal(one.probabilities.row(value), logs, isEvidence))
            ++value;
        const std::vector<double> totals = totalsOfCounts(one);
        addClassRow(table, {name}, [&](std::size_t c) {
            scores[c] += logs[c];
            if (value == one.values.size())
                return productText(logs[c]);
            vetoed[c] = vetoed[c] || one.probabilities(value, c) < shownAsZero;
            return fractionText(one, totals, value, c);
        });
    };
    constexpr std::size_t mostWordFactors = 200;
    for (std::size_t index = 0; index < explanation.contributions.size(); ++index) {
        const Contribution& part = explanation.contributions[index];
        if (part.words.empty() || part.words.size() > mostWordFactors) {
            addFactor(tables.predictors[index], part.words.empty() ? contributionText(part) : part.name, part.evidence);
            continue;
        }
        for (const WordEvidence& word : part.words) {
            const std::string_view spelling = std::string_view(part.value).substr(word.begin, word.end - word.begin);
            addFactor(tables.predictors[index], part.name + " = " + quotedBriefly(spelling), word.evidence);
        }
    }
    addClassRow(table, {phrase("Product")}, [&](std::size_t c) { return vetoed[c] ? "0" : productText(scores[c]); });
    if (std::ranges::count(vetoed, false) == 0)
        table.note +=
            ' ' + phrase("Here every product is 0, so the classes with the fewest zeros share the probability.");
    softmax(scores);
    addClassRow(table, {phrase("Probability")}, [&](std::size_t c) { return formatFixed(scores[c], 4); });
    return table;
}

} // namespace thymus
