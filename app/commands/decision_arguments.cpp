#include "app/commands/decision_arguments.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/eval/training.h"

#include <algorithm>

namespace thymus {

void DecisionArguments::addTo(const Command& command)
{
    command.text("--positive", m_positive,
                 phrase("The class of interest; 1, yes or true, or else the rarest, unless given"));
    const auto takeThreshold = [this](const std::string& text) {
        m_rule = ThresholdRule::parse(text);
        m_threshold = parseNumber(text).value_or(-1);
        if (!m_rule && !(m_threshold >= 0 && m_threshold <= 1))
            throw UsageError(phrase("--threshold takes a number from 0 to 1, youden, cost, or sensitivity=S with S "
                                    "above 0 and at most 1."));
    };
    command.setting("--threshold", takeThreshold,
                    phrase("Predict the positive class from this probability up. youden, cost and sensitivity=S "
                           "choose it inside the training rows"),
                    "");
    command.real("--false-positive-cost", m_falsePositiveCost, 0.01, 1e9,
                 phrase("Cost of a false positive; unequal costs set the threshold"));
    command.real("--false-negative-cost", m_falseNegativeCost, 0.01, 1e9, phrase("Cost of a false negative"));
}

void DecisionArguments::addOwnThresholdsTo(const Command& command)
{
    const auto take = [this](const std::string& text) {
        const std::size_t equals = text.rfind('=');
        const std::string value = text.substr(equals + 1);
        const std::optional<double> threshold = parseNumber(value);
        if (equals == std::string::npos || (threshold ? *threshold < 0 || *threshold > 1 : value != "none"))
            throw UsageError(phrase("--threshold-for takes SPEC=P, where P is from 0 to 1, or none."));
        m_ownThresholds[Spec::parse(text.substr(0, equals)).text()] = threshold;
    };
    command.each("--threshold-for", take, phrase("SPEC=P: the threshold of one learner (repeatable)"));
}

Decision DecisionArguments::decision(const DataView& rows) const
{
    const Code positive =
        m_positive.empty() ? defaultPositiveClass(rows) : classCode(*rows.schema().target, m_positive);
    Decision decision{positive, {}, m_falsePositiveCost, m_falseNegativeCost};
    if (hasCommonThreshold())
        decision.threshold = m_threshold >= 0 ? m_threshold : decision.costThreshold();
    return decision;
}

DecisionSettings DecisionArguments::settings(const DataView& rows, const std::vector<Spec>& learners) const
{
    const Decision common = decision(rows);
    DecisionSettings settings{
        rows.schema().classes()[common.positive], m_falsePositiveCost, m_falseNegativeCost, {}, m_rule};
    if (m_rule && !m_ownThresholds.empty())
        throw UsageError(
            phrase("--threshold %1 is for all learners, so --threshold-for cannot go with it.", m_rule->text()));
    if (common.threshold) {
        for (const Spec& learner : learners)
            settings.thresholds[learner.text()] = *common.threshold;
    }
    for (const auto& [learner, threshold] : m_ownThresholds) {
        if (std::ranges::count(learners, learner, &Spec::text) == 0)
            throw UsageError(phrase("--threshold-for names %1, which is not among the learners.", learner));
        if (threshold)
            settings.thresholds[learner] = *threshold;
        else
            settings.thresholds.erase(learner);
    }
    return settings;
}

} // namespace thymus
