#pragma once

#include "app/commands/command.h"
#include "core/project/project.h"

namespace thymus {

/// `--positive`, `--threshold` and the two costs.
class DecisionArguments {
public:
    void addTo(const Command& command);
    /// For a command with several learners.
    void addOwnThresholdsTo(const Command& command);

    bool choosesThreshold() const { return m_rule || hasCommonThreshold() || !m_ownThresholds.empty(); }
    /// A learner's threshold is its own, or else the one given for all, or else the one that unequal costs imply.
    DecisionSettings settings(const DataView& rows, const std::vector<Spec>& learners) const;
    Decision decision(const DataView& rows) const;
    /// If there is one, the caller chooses the thresholds by it.
    const std::optional<ThresholdRule>& rule() const { return m_rule; }

private:
    bool hasCommonThreshold() const { return m_threshold >= 0 || m_falsePositiveCost != m_falseNegativeCost; }

    std::string m_positive;
    double m_threshold = -1;
    std::optional<ThresholdRule> m_rule;
    /// By the text of a spec.
    std::map<std::string, std::optional<double>> m_ownThresholds;
    double m_falsePositiveCost = 1;
    double m_falseNegativeCost = 1;
};

} // namespace thymus
