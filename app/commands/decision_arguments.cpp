#include "app/commands/decision_arguments.h"

#include "core/base/text.h"
#include "core/eval/training.h"

namespace thymus {

void DecisionArguments::addTo(const Command& command)
{
    command.text("--positive", m_positive, phrase("The class of interest; the rarest unless given"));
    command.real("--threshold", m_threshold, 0, 1, phrase("Answer the positive class from this probability up"));
    command.real("--false-positive-cost", m_falsePositiveCost, 0.01, 1e9,
                 phrase("Cost of a false alarm; unequal costs set the threshold"));
    command.real("--false-negative-cost", m_falseNegativeCost, 0.01, 1e9, phrase("Cost of a missed positive row"));
}

Decision DecisionArguments::decision(const DataView& rows) const
{
    const Code positive =
        m_positive.empty() ? defaultPositiveClass(rows.classWeights()) : classCode(*rows.schema().target, m_positive);
    Decision decision{positive, {}, m_falsePositiveCost, m_falseNegativeCost};
    if (choosesThreshold())
        decision.threshold = m_threshold >= 0 ? m_threshold : decision.costThreshold();
    return decision;
}

DecisionSettings DecisionArguments::settings(const DataView& rows, const std::vector<Spec>& learners) const
{
    const Decision common = decision(rows);
    DecisionSettings settings{rows.schema().classes()[common.positive], m_falsePositiveCost, m_falseNegativeCost, {}};
    if (common.threshold) {
        for (const Spec& learner : learners)
            settings.thresholds[learner.text()] = *common.threshold;
    }
    return settings;
}

} // namespace thymus
