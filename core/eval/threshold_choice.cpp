#include "core/eval/threshold_choice.h"

#include "core/data/folds.h"
#include "core/eval/training.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace thymus {
namespace {

/// Keeps the inner folds and their fits apart from the seeds that a learner derives.
constexpr std::uint64_t thresholdSeedItem = 1'000'033;

/// With so many tested rows on each side, sensitivity and specificity are known to about one percentage point.
constexpr std::size_t enoughRowsOnEachSide = 2000;

double meritOf(const ClassCurve& curve, const OperatingPoint& point, const ThresholdRule& rule,
               const Decision& decision)
{
    switch (rule.kind) {
    case ThresholdRule::Kind::Youden:
        // Times positives × negatives, so that equal indices are equal numbers.
        return point.truePositives * curve.negatives - point.falsePositives * curve.positives;
    case ThresholdRule::Kind::Cost:
        return decision.falseNegativeCost * point.truePositives - decision.falsePositiveCost * point.falsePositives;
    case ThresholdRule::Kind::Sensitivity:
        break;
    }
    return curve.recall(point) >= rule.sensitivity - 1e-12 ? 1 : 0;
}

ClassCurve innerCurve(const Learner& learner, const DataView& training, Code positive, const RunContext& context)
{
    const auto count = static_cast<int>(std::min<std::size_t>(thresholdFolds, training.labelledRows().rowCount()));
    const std::vector<Fold> folds =
        count < 2 ? std::vector<Fold>() : crossValidationFolds(training, count, context.seed());
    std::vector<Code> truth;
    std::vector<double> weights;
    std::vector<double> cells;
    // From the last, which under time order has the most training rows.
    for (std::size_t fold = folds.size(); fold-- > 0;) {
        context.throwIfStopped();
        const DataView tested = training.subset(folds[fold].testRows);
        const ModelPtr model = fitModel(learner, training.subset(folds[fold].trainingRows()), context.child(fold));
        const Matrix chances = predictProbabilities(*model, tested, context);
        truth.insert(truth.end(), tested.labels().begin(), tested.labels().end());
        weights.insert(weights.end(), tested.weights().begin(), tested.weights().end());
        cells.insert(cells.end(), chances.cells().begin(), chances.cells().end());
        const auto positives = static_cast<std::size_t>(std::ranges::count(truth, positive));
        if (std::min(positives, truth.size() - positives) >= enoughRowsOnEachSide)
            break;
    }
    Matrix pooled(truth.size(), training.classCount());
    std::ranges::copy(cells, pooled.cells().begin());
    return classCurve({truth, weights, pooled}, positive, CurveDetail::Full);
}

} // namespace

double bestThreshold(const ClassCurve& curve, const ThresholdRule& rule, const Decision& decision)
{
    double best = 0;
    double bestMerit = -std::numeric_limits<double>::infinity();
    for (std::size_t place = 0; place < curve.points.size(); ++place) {
        const bool last = place + 1 == curve.points.size();
        const double above = std::min(1.0, curve.points[place].threshold);
        const double below = last ? 0 : curve.points[place + 1].threshold;
        // Rows with different odds can share a rounded probability, and then no threshold parts them.
        if (!last && below >= above)
            continue;
        if (const double merit = meritOf(curve, curve.points[place], rule, decision); merit > bestMerit) {
            bestMerit = merit;
            best = last ? 0 : std::midpoint(above, below);
        }
    }
    return best;
}

double chooseThreshold(const Learner& learner, const DataView& training, const ThresholdRule& rule,
                       const Decision& decision, const RunContext& context)
{
    const ClassCurve curve =
        innerCurve(learner, training, decision.positive, context.child(thresholdSeedItem).withOwnWarnings());
    if (!curve.points.empty())
        return bestThreshold(curve, rule, decision);
    // Without rows on both sides, take what the rule gives for calibrated probabilities.
    const std::vector<double> classes = training.classWeights();
    const double share = classes[decision.positive] / std::accumulate(classes.begin(), classes.end(), 0.0);
    return rule.kind == ThresholdRule::Kind::Cost                  ? decision.costThreshold()
           : rule.kind == ThresholdRule::Kind::Youden && share > 0 ? share
           : rule.kind == ThresholdRule::Kind::Youden              ? 1
                                                                   : 0;
}

} // namespace thymus
