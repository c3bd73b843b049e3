#pragma once

#include "core/report/result_options.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// Whom a chart of results is about.
struct ResultFocus {
    /// A place among the run's results.
    std::size_t learner = 0;
    Code positive = 0;
    DecisionSettings decisions = {};
    ResultOptions options = {};

    static ResultFocus of(const Run& run, std::size_t learner, const Settings& settings);
    /// A model's line: solid, thick and on top if it is the selected one.
    Series lineOf(const Run& run, std::size_t model) const;
};

struct ResultChart {
    /// Its name on the command line and in the thesis pack.
    std::string key;
    QString tab;
    Figure (*draw)(const Run& run, const ResultFocus& focus);
};

/// ROC first.
const std::vector<ResultChart>& resultCharts();
Figure rocFigure(const Run& run, const ResultFocus& focus);

} // namespace thymus
