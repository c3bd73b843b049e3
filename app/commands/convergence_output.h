#pragma once

#include "app/commands/command.h"
#include "core/project/run.h"

namespace thymus {

/// `--convergence KIND=FILE`: the comparison of a run's population searches.
class ConvergenceOutput {
public:
    void addTo(const Command& command);
    void check(const std::string& input) const;
    bool isWanted() const { return !m_requests.empty(); }

    /// Throws `Error` if files are wanted and the run has no such search.
    void write(const Run& run) const;

private:
    std::vector<std::string> m_requests;
};

} // namespace thymus
