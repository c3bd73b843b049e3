#include "core/eval/score_sample.h"

#include "core/eval/evaluation.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// A fold's distance from the mean counts by its share of the row weights, as it does in the pooled score.
std::vector<double> foldValues(const TestRows& rows, const LearnerResult& result, Criterion criterion)
{
    std::vector<double> weights;
    double total = 0;
    double sum = 0;
    double defined = 0;
    for (std::size_t fold = 0; fold < rows.foldCount(); ++fold) {
        const std::size_t count = rows.foldStarts[fold + 1] - rows.foldStarts[fold];
        const double* first = rows.weights.empty() ? nullptr : &rows.weights[rows.foldStarts[fold]];
        weights.push_back(first != nullptr ? std::accumulate(first, first + count, 0.0) : static_cast<double>(count));
        if (const double score = result.folds[fold].by(criterion); !std::isnan(score)) {
            total += weights.back();
            sum += weights.back() * score;
            ++defined;
        }
    }
    std::vector<double> values(weights.size());
    for (std::size_t fold = 0; fold < values.size(); ++fold) {
        values[fold] = result.metrics.by(criterion) +
                       weights[fold] * defined / total * (result.folds[fold].by(criterion) - sum / total);
    }
    return values;
}

/// What each row adds to the AUC beyond its share of the mean (DeLong, DeLong and Clarke-Pearson, 1988).
std::vector<double> aucInfluences(const Predictions& predictions, const Metrics& metrics)
{
    std::vector<double> influences(predictions.size());
    for (Code label = 0; std::cmp_less(label, predictions.classCount); ++label) {
        const ClassCurve& curve = metrics.curves[label];
        if (std::isnan(curve.auc))
            continue;
        const std::vector<double> placements = rowPlacements(predictions, label, curve);
        for (std::size_t row = 0; row < influences.size(); ++row) {
            const double side = predictions.truth[row] == label ? curve.positives : curve.negatives;
            influences[row] += curve.positives / metrics.confusion.total() * predictions.weight(row) / side *
                               (placements[row] - curve.auc);
        }
    }
    // DeLong's variance is taken within each class and divides by one row less. The paired test's is over all rows.
    std::vector<double> counts(predictions.classCount);
    std::vector<double> sums(predictions.classCount);
    for (std::size_t row = 0; row < influences.size(); ++row) {
        ++counts[predictions.truth[row]];
        sums[predictions.truth[row]] += influences[row];
    }
    for (std::size_t row = 0; row < influences.size(); ++row) {
        const double count = counts[predictions.truth[row]];
        influences[row] =
            (influences[row] - sums[predictions.truth[row]] / count) *
            std::sqrt(count / std::max(1.0, count - 1) * (1 - 1 / static_cast<double>(influences.size())));
    }
    return influences;
}

std::vector<double> rowInfluences(const Predictions& predictions, const Metrics& metrics, Criterion criterion)
{
    if (criterion == Criterion::Auc)
        return aucInfluences(predictions, metrics);
    std::vector<double> influences(predictions.size());
    for (std::size_t row = 0; row < influences.size(); ++row) {
        const Code truth = predictions.truth[row];
        const double score = criterion == Criterion::LogLoss ? logLossOf(predictions.row(row)[truth])
                                                             : std::cmp_equal(argMax(predictions.row(row)), truth);
        influences[row] = predictions.weight(row) / metrics.confusion.total() * (score - metrics.by(criterion));
    }
    return influences;
}

} // namespace

ScoreSample sampleOf(const Evaluation& evaluation, const LearnerResult& result, Criterion criterion,
                     std::size_t mostValues)
{
    const TestRows& rows = evaluation.rows;
    const bool resampled = rows.foldCount() > 1;
    const std::size_t clusters = rows.clusters.empty() ? rows.truth.size() : std::ranges::max(rows.clusters) + 1;
    ScoreSample sample{criterion,
                       result.metrics.by(criterion),
                       {},
                       resampled ? rows.testToTrainingRatio : 0,
                       std::min(clusters, rows.truth.size() / evaluation.plan.repeats)};
    if (resampled)
        sample.values = foldValues(rows, result, criterion);
    // A fold that holds one class has no AUC.
    const auto undefined = std::ranges::count_if(sample.values, [](double value) { return std::isnan(value); });
    if (std::isnan(sample.score) || (resampled && std::ssize(sample.values) > 2 * undefined))
        return sample;

    // Jackknife pseudo-values: their mean is the score, and the variance of their mean is the score's.
    const std::vector<double> influences = rowInfluences(evaluation.predictions(result), result.metrics, criterion);
    const std::size_t count = std::min(clusters, mostValues);
    sample.values.assign(count, sample.score);
    for (std::size_t row = 0; row < influences.size(); ++row)
        sample.values[(rows.clusters.empty() ? row : rows.clusters[row]) % count] +=
            static_cast<double>(count) * influences[row];
    sample.byDeLong = criterion == Criterion::Auc;
    // Like the corrected t-test on one run of cross-validation, this doubles the variance.
    sample.testToTrainingRatio = resampled ? 1 / static_cast<double>(count) : 0;
    return sample;
}

PairedTest testDifference(const ScoreSample& first, const ScoreSample& second)
{
    std::vector<double> differences;
    for (std::size_t place = 0; place < std::min(first.values.size(), second.values.size()); ++place) {
        if (const double difference = first.values[place] - second.values[place]; !std::isnan(difference))
            differences.push_back(difference);
    }
    constexpr std::size_t enoughForNormal = 30;
    PairedTest test =
        correctedTTest(differences, first.testToTrainingRatio,
                       first.byDeLong && differences.size() > enoughForNormal ? Reference::Normal : Reference::Student);
    test.mean = first.score - second.score;

    // With m rows on which two models can differ, a sign test gives no p under 2^(1 - m), however steady the folds are.
    const auto rows = static_cast<double>(first.independentRows);
    const double differing = first.criterion == Criterion::Accuracy
                                 ? std::min(rows, std::round(rows * (2 - first.score - second.score)))
                                 : rows;
    if (const double least = std::min(1.0, std::exp2(1 - differing)); rows > 0 && test.p < least) {
        test.p = least;
        if (least >= significanceLevel)
            test.low = test.high = missingNumber;
    }
    return test;
}

} // namespace thymus
