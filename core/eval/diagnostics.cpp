#include "core/eval/diagnostics.h"

#include <algorithm>

namespace thymus {
namespace {

/// The ratio of two shares, with the interval of Simel, Samsa and Matchar (1991): var ln(a/b) = (1 - a)/(a m) + (1 -
/// b)/(b n).
Estimate ratioEstimate(double a, double m, double b, double n)
{
    if (!(a > 0 && b > 0))
        return {b > 0 ? a : missingNumber};
    const double factor = std::exp(normalQuantile * std::sqrt((1 - a) / (a * m) + (1 - b) / (b * n)));
    return {a / b, a / b / factor, a / b * factor};
}

/// DeLong's variance is that of the positives' mean placement plus the negatives'. The errors of the classes are added,
/// which is exact for two classes and an upper bound for more.
Estimate aucEstimate(const Metrics& metrics, double rowsPerWeight)
{
    double error = 0;
    for (const ClassCurve& curve : metrics.curves) {
        const auto variance = [&](double spread, double weight) {
            return weight * rowsPerWeight > 1 ? spread / (weight * rowsPerWeight - 1) : 0.25;
        };
        if (!std::isnan(curve.auc)) {
            error += curve.positives / metrics.confusion.total() *
                     std::sqrt(variance(curve.positiveSpread, curve.positives) +
                               variance(curve.negativeSpread, curve.negatives));
        }
    }
    // A perfect ranking has no spread, which says nothing about new rows.
    if (!(error > 0))
        return {metrics.auc};
    return {metrics.auc, std::max(0.0, metrics.auc - normalQuantile * error),
            std::min(1.0, metrics.auc + normalQuantile * error)};
}

} // namespace

Estimate wilsonEstimate(double share, double rows)
{
    if (!(rows > 0))
        return {};
    // (p + z²/2n ± z sqrt(p(1 - p)/n + z²/4n²)) / (1 + z²/n)
    const double pull = normalQuantile * normalQuantile / rows;
    const double reach = std::sqrt(pull * std::max(0.0, share * (1 - share)) + pull * pull / 4);
    return {share, std::max(0.0, (share + pull / 2 - reach) / (1 + pull)),
            std::min(1.0, (share + pull / 2 + reach) / (1 + pull))};
}

Diagnostics diagnose(const LearnerResult& result, const Confusion& confusion, Code positive)
{
    const double total = confusion.total();
    const double rowsPerWeight = static_cast<double>(result.sample.independentRows) / total;
    const auto share = [&](double part, double whole) { return wilsonEstimate(part / whole, whole * rowsPerWeight); };
    const double positives = confusion.support(positive);
    const double negatives = total - positives;
    const double hits = confusion.counts()(positive, positive);
    const double called = confusion.predicted(positive);
    const double rejections = negatives - (called - hits);
    const Estimate sensitivity = share(hits, positives);
    const Estimate specificity = share(rejections, negatives);
    const auto ratio = [&](double ofPositives, double ofNegatives) {
        return ratioEstimate(ofPositives, positives * rowsPerWeight, ofNegatives, negatives * rowsPerWeight);
    };
    return {sensitivity,
            specificity,
            share(hits, called),
            share(rejections, total - called),
            ratio(sensitivity.value, 1 - specificity.value),
            ratio(1 - sensitivity.value, specificity.value),
            share(confusion.correct(), total),
            aucEstimate(result.metrics, rowsPerWeight)};
}

std::vector<AucComparison> compareAucs(const Evaluation& evaluation, std::size_t learner)
{
    Evaluation pooled{evaluation.plan, evaluation.schema, evaluation.rows, {}};
    pooled.rows.foldStarts = {0, pooled.rows.truth.size()};
    const auto samplesOf = [&](std::size_t place) {
        return std::pair(sampleOf(pooled, evaluation.results[place], Criterion::Auc),
                         sampleOf(evaluation, evaluation.results[place], Criterion::Auc));
    };
    const auto own = samplesOf(learner);
    std::vector<AucComparison> comparisons;
    for (const std::size_t other : evaluation.ranking()) {
        if (other == learner || isBaseline(evaluation.results[other].spec))
            continue;
        const auto theirs = samplesOf(other);
        comparisons.push_back(
            {other, testDifference(own.first, theirs.first), testDifference(own.second, theirs.second)});
    }
    return comparisons;
}

} // namespace thymus
