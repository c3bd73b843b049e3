#pragma once

#include "core/study/study_summary.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// Demšar's diagram: learners on an axis of mean rank, with a bar over each run that Nemenyi's test cannot
/// tell apart. The summary must have its Friedman test.
Figure criticalDifferenceFigure(const Study& study, const StudyFocus& focus, const StudySummary& summary);

/// A point for each data set: one learner's score against the reference's.
Figure pairwiseFigure(const Study& study, const StudyFocus& focus, const StudySummary& summary, std::size_t learner);

} // namespace thymus
