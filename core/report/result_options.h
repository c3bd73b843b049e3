#pragma once

#include "core/eval/learning_curve.h"
#include "core/project/project.h"
#include "core/report/score_columns.h"

namespace thymus {

/// What the user has chosen on the Results page. The report follows it.
struct ResultOptions {
    ScoreChoice scores;
    /// The column that gives the subgroups; empty for none.
    std::string subgroupsBy;
    /// The score in the chart of compared runs, by its `ScoreColumn::name`.
    std::string comparedScore;

    // These know a run by its id.
    std::vector<std::string> comparedRuns;
    std::map<std::string, std::string> runNames;
    std::map<std::string, LearningCurve> learningCurves;

    /// Null unless it has been calculated.
    const LearningCurve* learningCurveOf(const Run& run) const;

    /// Kept as the Results page's state. Anything unreadable there counts as not set.
    static ResultOptions of(const Settings& settings);
    void storeIn(Settings& settings) const;
};

} // namespace thymus
