#pragma once

#include "core/project/run.h"

namespace thymus {

/// What a run shows, in plain sentences. `comparisonTable` has the figures behind them.
struct Verdict {
    std::string headline;
    /// At most two lines.
    std::vector<std::string> details = {};
    /// Why the folds are not the plain ones, and why the score is not accuracy. Each may be empty.
    std::string foldsNote = {};
    std::string criterionNote = {};
    /// The best model's lead over the baseline is significant.
    bool beatsBaseline = false;

    /// All that is not empty, the headline first.
    std::vector<std::string> lines() const;
};

Verdict verdictOf(const Run& run);

/// Says why the verdict's scores differ from those in the tables. Empty if they do not.
std::string thresholdNote(const Run& run, const DecisionSettings& decisions);

/// The lines of the verdict, and then `thresholdNote`.
std::vector<std::string> verdictLines(const Run& run, const DecisionSettings& decisions);

} // namespace thymus
