#include "core/eval/comparison.h"

#include "core/base/text.h"
#include "core/learners/catalogue.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

/// NaN for AUC, which a single row does not have.
double rowScore(const Predictions& predictions, std::size_t row, Criterion criterion)
{
    const Code truth = predictions.truth[row];
    const bool right = std::cmp_equal(argMax(predictions.row(row)), truth);
    return Scores{right ? 1.0 : 0.0, missingNumber, logLossOf(predictions.row(row)[truth])}.by(criterion);
}

PairedTest testPair(const Evaluation& evaluation, const LearnerResult& first, const LearnerResult& second)
{
    const Criterion criterion = evaluation.plan.criterion;
    const bool byFold = evaluation.rows.foldCount() > 1;
    const Predictions ours = evaluation.predictions(first);
    const Predictions theirs = evaluation.predictions(second);
    const double meanWeight = first.metrics.confusion.total() / static_cast<double>(ours.size());
    std::vector<double> differences;
    for (std::size_t item = 0; item < (byFold ? first.folds.size() : ours.size()); ++item) {
        const double difference = byFold ? first.folds[item].by(criterion) - second.folds[item].by(criterion)
                                         : (rowScore(ours, item, criterion) - rowScore(theirs, item, criterion)) *
                                               ours.weight(item) / meanWeight;
        if (!std::isnan(difference))
            differences.push_back(difference);
    }
    PairedTest test = correctedTTest(differences, byFold ? evaluation.rows.testToTrainingRatio : 0);
    if (differences.empty())
        test.mean = first.metrics.by(criterion) - second.metrics.by(criterion);
    return test;
}

class VerdictWriter {
public:
    VerdictWriter(const Evaluation& evaluation, const std::vector<Comparison>& comparisons)
        : m_evaluation(evaluation),
          m_comparisons(comparisons),
          m_criterion(evaluation.plan.criterion),
          m_ranking(evaluation.ranking())
    {
    }

    Verdict write()
    {
        const std::size_t best = m_ranking.front();
        const std::string score = scoreText(m_criterion, m_evaluation.results[best].metrics.by(m_criterion));
        const std::optional<std::size_t> baseline = bestWhere(isBaseline);
        const std::size_t models = m_ranking.size() - (baseline ? 1 : 0);
        m_verdict.headline = models > 1
                                 ? phrase("%1 scores best: %2 %3.", name(best), criterionName(m_criterion), score)
                                 : phrase("%1: %2 %3.", name(best), criterionName(m_criterion), score);
        if (!m_comparisons.empty() && std::isnan(m_comparisons.front().adjustedP)) {
            m_verdict.details.push_back(phrase("This evaluation allows no test of differences in %1. For one, rank by "
                                               "accuracy or use cross-validation with larger folds.",
                                               criterionName(m_criterion)));
            m_verdict.encouraging = !baseline || gain(best, *baseline).test.mean > 0;
            return m_verdict;
        }
        if (models > 1)
            describeLead(best, m_ranking[1]);
        if (baseline && models > 0)
            describeBaseline(best, *baseline);
        describeWeighting();
        return m_verdict;
    }

private:
    std::string name(std::size_t place) const { return displayName(m_evaluation.results[place].spec); }

    template <class Predicate>
    std::optional<std::size_t> bestWhere(Predicate accepts) const
    {
        for (const std::size_t place : m_ranking) {
            if (accepts(m_evaluation.results[place].spec))
                return place;
        }
        return std::nullopt;
    }

    /// Turned so that a positive difference means that `model` is better.
    Comparison gain(std::size_t model, std::size_t other) const
    {
        Comparison found = *std::ranges::find_if(m_comparisons, [&](const Comparison& pair) {
            return std::minmax(pair.first, pair.second) == std::minmax(model, other);
        });
        if ((found.first != model) != (m_criterion == Criterion::LogLoss))
            found.test = {-found.test.mean, -found.test.high, -found.test.low, -found.test.t, found.test.p};
        return found;
    }

    bool beats(std::size_t model, std::size_t other) const
    {
        const Comparison pair = gain(model, other);
        return pair.isSignificant() && pair.test.mean > 0;
    }

    std::string evidence(std::size_t model, std::size_t other) const
    {
        const Comparison pair = gain(model, other);
        const auto text = [this](double value) {
            return std::string(value > 0 ? "+" : "") + differenceText(m_criterion, value);
        };
        const std::string size =
            m_criterion == Criterion::Accuracy ? phrase("%1 points", text(pair.test.mean)) : text(pair.test.mean);
        return phrase("%1, 95% interval %2 to %3, adjusted p %4", size, text(pair.test.low), text(pair.test.high),
                      std::string(pair.adjustedP < 0.001 ? "" : "= ") + pValueText(pair.adjustedP));
    }

    void describeLead(std::size_t best, std::size_t next)
    {
        m_verdict.details.push_back(
            beats(best, next) ? phrase("It is significantly better than %1 (%2).", name(next), evidence(best, next))
                              : phrase("Its lead over %1 could be chance (%2).", name(next), evidence(best, next)));
    }

    void describeBaseline(std::size_t best, std::size_t baseline)
    {
        if (beats(best, baseline)) {
            m_verdict.details.push_back(phrase("It beats the majority baseline (%1).", evidence(best, baseline)));
        } else {
            m_verdict.encouraging = false;
            m_verdict.details.push_back(
                phrase("It is not shown to beat the majority baseline (%1).", evidence(best, baseline)));
            if (gain(best, baseline).test.low > 0) {
                m_verdict.details.push_back(phrase("That lead would count alone, but not among %1 comparisons. More "
                                                   "repeats may settle it.",
                                                   m_comparisons.size()));
            }
            const double auc = m_evaluation.results[best].metrics.auc;
            if (m_criterion == Criterion::Accuracy && auc >= 0.7) {
                m_verdict.details.push_back(phrase("With an AUC of %1 it may still rank rows well: where one class is "
                                                   "rare, rank by AUC and move the threshold.",
                                                   formatFixed(auc, 3)));
            }
        }
        std::vector<std::string> behind;
        for (const std::size_t place : m_ranking) {
            if (place != best && place != baseline && !beats(place, baseline))
                behind.push_back(name(place));
        }
        if (!behind.empty())
            m_verdict.details.push_back(phrase("Not shown to beat the baseline: %1.", joined(behind)));
    }

    void describeWeighting()
    {
        const auto plain = bestWhere([](const Spec& spec) { return spec.id == "nb"; });
        const auto weighted = bestWhere([](const Spec& spec) {
            const Family family = learnerEntry(spec.id).family;
            return spec.id != "interaction" &&
                   (family == Family::Immune || family == Family::Weighted || family == Family::KernelWeighted);
        });
        if (!plain || !weighted)
            return;
        const std::string opening = beats(*weighted, *plain)                ? phrase("Weighting helped")
                                    : gain(*weighted, *plain).test.mean > 0 ? phrase("Weighting did not clearly help")
                                                                            : phrase("Weighting did not help");
        m_verdict.details.push_back(
            phrase("%1: %2 against %3 (%4).", opening, name(*weighted), name(*plain), evidence(*weighted, *plain)));
    }

    const Evaluation& m_evaluation;
    const std::vector<Comparison>& m_comparisons;
    Criterion m_criterion;
    std::vector<std::size_t> m_ranking;
    Verdict m_verdict;
};

} // namespace

std::vector<Comparison> compareModels(const Evaluation& evaluation)
{
    const std::vector<std::size_t> order = evaluation.ranking();
    std::vector<Comparison> comparisons;
    std::vector<double> pValues;
    for (auto first = order.begin(); first != order.end(); ++first) {
        for (auto second = first + 1; second != order.end(); ++second) {
            comparisons.push_back(
                {*first, *second, testPair(evaluation, evaluation.results[*first], evaluation.results[*second])});
            pValues.push_back(comparisons.back().test.p);
        }
    }
    pValues = holmAdjusted(pValues);
    for (std::size_t pair = 0; pair < comparisons.size(); ++pair)
        comparisons[pair].adjustedP = pValues[pair];
    return comparisons;
}

std::string testName(const Evaluation& evaluation)
{
    return evaluation.rows.foldCount() > 1
               ? phrase("corrected resampled t-test over %1 folds", evaluation.rows.foldCount())
               : phrase("paired t-test over %1 test rows", evaluation.rows.truth.size());
}

std::string pValueText(double p)
{
    return std::isnan(p) ? "–" : p < 0.001 ? "< 0.001" : formatFixed(p, 3);
}

Verdict verdictOf(const Evaluation& evaluation, const std::vector<Comparison>& comparisons)
{
    return VerdictWriter(evaluation, comparisons).write();
}

} // namespace thymus
