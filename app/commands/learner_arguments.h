#pragma once

#include "app/commands/command.h"
#include "core/eval/plan.h"
#include "core/io/read_options.h"

#include <optional>

namespace thymus {

/// The options that list the learners of `evaluate` and `study`.
class LearnerArguments {
public:
    void addTo(const Command& command);

    /// The preset's, if one is named.
    std::optional<Experiment> preset() const;
    /// The preset's learners and the typed ones, or else `usual`; then swept and tuned. Throws `UsageError`.
    std::vector<Spec> learners(const std::vector<Spec>& usual) const;
    /// With plain folds, for a paper's preset.
    ReadOptions reading(ReadOptions given) const;
    /// As the user wrote them.
    const std::vector<std::string>& typed() const { return m_typed; }
    /// Whether `learners` has just one for each of `typed`.
    bool areAsTyped() const { return m_preset.empty() && m_sweeps.empty(); }

private:
    std::vector<std::string> m_typed;
    std::string m_preset;
    std::vector<std::string> m_sweeps;
    std::vector<std::string> m_tunings;
};

void addTuneOption(const Command& command, std::vector<std::string>& tunings);
std::vector<Spec> withTunings(std::vector<Spec> learners, const std::vector<std::string>& tunings);

} // namespace thymus
