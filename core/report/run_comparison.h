#pragma once

#include "core/io/output/table.h"
#include "core/report/result_options.h"

namespace thymus {

/// For each run, the user's name or else its number and the settings in which it differs from the others. No two are
/// equal.
std::vector<std::string> runNames(const std::vector<RunPtr>& runs, const ResultOptions& options);

/// The ticked runs of a project, each scored with its own positive class and thresholds.
struct RunComparison {
    struct Entry {
        RunPtr run;
        std::string name;
        DecisionSettings decisions;
        Code positive = 0;
        /// For each of the run's results.
        std::vector<Metrics> metrics = {};
    };

    std::vector<Entry> entries;
    ScoreChoice choice;
    /// The one that the chart shows.
    ScoreColumn charted;

    static RunComparison of(const std::vector<RunPtr>& runs, const Settings& settings);

    /// A row for each run and model.
    Table scoresTable() const;
    /// The data, the preparation and the evaluation of each run.
    Table settingsTable() const;
    /// Which average and which positive class the scores use.
    std::string choiceNote() const;
};

} // namespace thymus
