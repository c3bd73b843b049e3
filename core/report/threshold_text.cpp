#include "core/report/threshold_text.h"

#include "core/base/text.h"
#include "core/eval/threshold_choice.h"
#include "core/learners/catalogue.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

std::string ruleGoal(const ThresholdRule& rule)
{
    return rule.kind == ThresholdRule::Kind::Youden ? phrase("the highest Youden's index")
           : rule.kind == ThresholdRule::Kind::Cost ? phrase("the lowest cost")
                                                    : phrase("a sensitivity of at least %1%", 100 * rule.sensitivity);
}

} // namespace

std::string probabilityText(double probability)
{
    int digits = 3;
    for (double gap = 0.01; probability < 1 && 1 - probability < gap; gap /= 10)
        ++digits;
    return formatSignificant(probability, std::min(digits, 17));
}

std::string thresholdText(const Run& run, const DecisionSettings& decisions)
{
    const Evaluation& evaluation = run.evaluation;
    const Decision common = decisions.decisionFor(evaluation, evaluation.results.front().spec);
    std::vector<std::string> named;
    std::set<std::optional<double>> distinct;
    for (const std::size_t place : evaluation.ranking()) {
        const Spec& spec = evaluation.results[place].spec;
        const std::optional<double> threshold = decisions.decisionFor(evaluation, spec).threshold;
        distinct.insert(threshold);
        if (threshold)
            named.push_back(phrase("%1 for %2", probabilityText(*threshold), displayName(spec)));
    }

    std::vector<std::string> sentences{
        phrase("The positive class is \"%1\".", evaluation.schema->classes()[common.positive])};
    if (named.empty()) {
        sentences.push_back(phrase("No threshold is set: each model predicts its most probable class."));
    } else if (decisions.rule) {
        sentences.push_back(phrase("Each model's threshold was chosen for %1, by a cross-validation of up to %2 folds "
                                   "inside each training set, and then applied to the test rows.",
                                   ruleGoal(*decisions.rule), thresholdFolds));
        sentences.push_back(phrase("For the models fitted on all rows, the threshold is %1.", joined(named)));
    } else {
        sentences.push_back(phrase("It is predicted when its probability is at least %1.",
                                   distinct.size() == 1 ? probabilityText(**distinct.begin()) : joined(named)));
        if (distinct.contains(std::nullopt))
            sentences.push_back(phrase("Any other model predicts its most probable class."));
    }
    if (common.falsePositiveCost != 1 || common.falseNegativeCost != 1) {
        sentences.push_back(phrase("A false positive costs %1 and a false negative costs %2.",
                                   formatNumber(common.falsePositiveCost), formatNumber(common.falseNegativeCost)));
    }
    return joined(sentences, " ");
}

} // namespace thymus
