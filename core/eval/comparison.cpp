#include "core/eval/comparison.h"

#include "core/base/text.h"

#include <algorithm>

namespace thymus {
namespace {

Comparison comparisonOf(const Evaluation& evaluation, std::size_t first, std::size_t second)
{
    return {first, second, testDifference(evaluation.results[first].sample, evaluation.results[second].sample)};
}

void adjustTogether(std::vector<Comparison>& comparisons)
{
    std::vector<double> pValues(comparisons.size());
    std::ranges::transform(comparisons, pValues.begin(), [](const Comparison& pair) { return pair.test.p; });
    pValues = holmAdjusted(pValues);
    for (std::size_t pair = 0; pair < comparisons.size(); ++pair)
        comparisons[pair].adjustedP = pValues[pair];
}

/// The best model against the next and against the baseline, and the effect of weighting: at most three, however many
/// models take part.
std::vector<Comparison> verdictComparisons(const Evaluation& evaluation)
{
    const std::vector<std::size_t> order = evaluation.ranking();
    std::vector<Comparison> comparisons;
    if (order.size() > 1)
        comparisons.push_back(comparisonOf(evaluation, order[0], order[1]));
    if (order.size() > 2 && isBaseline(evaluation.results[order.back()].spec))
        comparisons.push_back(comparisonOf(evaluation, order[0], order.back()));
    const auto weighted =
        std::ranges::find_if(order, [&](std::size_t place) { return evaluation.results[place].weighting.has_value(); });
    if (weighted != order.end())
        comparisons.push_back({*weighted, *weighted, *evaluation.results[*weighted].weighting});
    adjustTogether(comparisons);
    for (Comparison& pair : comparisons)
        pair.inVerdict = true;
    return comparisons;
}

} // namespace

std::vector<Comparison> compareModels(const Evaluation& evaluation)
{
    const std::vector<std::size_t> order = evaluation.ranking();
    std::vector<Comparison> comparisons;
    for (auto first = order.begin(); first != order.end(); ++first) {
        for (auto second = first + 1; second != order.end(); ++second)
            comparisons.push_back(comparisonOf(evaluation, *first, *second));
    }
    adjustTogether(comparisons);
    for (const Comparison& stated : verdictComparisons(evaluation)) {
        const auto isSame = [&](const Comparison& pair) {
            return pair.first == stated.first && pair.second == stated.second;
        };
        std::ranges::replace_if(comparisons, isSame, stated);
    }
    return comparisons;
}

std::optional<Comparison> compareWeighting(const Evaluation& evaluation)
{
    const std::vector<Comparison> stated = verdictComparisons(evaluation);
    return !stated.empty() && stated.back().first == stated.back().second ? std::optional(stated.back()) : std::nullopt;
}

std::string testName(const Evaluation& evaluation)
{
    const ScoreSample& sample = evaluation.results.front().sample;
    const std::size_t count = sample.values.size();
    const std::string units =
        count == evaluation.rows.truth.size() || count * evaluation.plan.repeats == evaluation.rows.truth.size()
            ? phrase("%1 test rows", count)
            : phrase("%1 groups of test rows", count);
    if (sample.byDeLong)
        return phrase("DeLong test over %1", units);
    return evaluation.rows.foldCount() > 1 ? phrase("corrected resampled t-test over %1 folds", count)
                                           : phrase("paired t-test over %1", units);
}

std::string pValueText(double p)
{
    return std::isnan(p) ? "–" : p < 0.001 ? "< 0.001" : formatFixed(p, 3);
}

} // namespace thymus
