#pragma once

#include "app/commands/command.h"
#include "core/project/project.h"

namespace thymus {

/// `--positive`, `--threshold` and the two costs.
class DecisionArguments {
public:
    void addTo(const Command& command);

    bool choosesThreshold() const { return m_threshold >= 0 || m_falsePositiveCost != m_falseNegativeCost; }
    /// The same threshold for each learner: the one given, or else the one that unequal costs imply.
    DecisionSettings settings(const DataView& rows, const std::vector<Spec>& learners) const;
    Decision decision(const DataView& rows) const;

private:
    std::string m_positive;
    double m_threshold = -1;
    double m_falsePositiveCost = 1;
    double m_falseNegativeCost = 1;
};

} // namespace thymus
