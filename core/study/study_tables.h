#pragma once

#include "core/io/output/table.h"
#include "core/study/study_summary.h"

namespace thymus {

inline constexpr std::string_view betterMark = "▲";
inline constexpr std::string_view worseMark = "▼";

/// Data sets by learners, with the spread and marks against the reference, and then a row of means.
Table studyGridTable(const Study& study, const StudyFocus& focus, const StudySummary& summary);
/// A row for each learner, in the order of `StudySummary::ranking`.
Table studyStandingsTable(const Study& study, const StudyFocus& focus, const StudySummary& summary);
/// Win/tie/loss of each learner against each other.
Table studyPairsTable(const Study& study, StudyMeasure measure);
Table studyDatasetsTable(const Study& study);
/// A row for each finished cell, with every measure at full precision.
Table studyResultsTable(const Study& study);

/// One line on its size, and on how far it has come or else how it is evaluated.
std::string studyOverview(const Study& study, bool withProgress = true);
/// What the Friedman and Nemenyi tests allow one to say; empty before there is anything to compare.
std::string studyVerdict(const Study& study, const StudySummary& summary);
/// A paragraph on the method, for a thesis.
std::string studyMethodText(const Study& study);

/// As .csv, the results table. As .xlsx, .tex or .md, the standings and grid of every measure and the rest.
void writeStudyTables(const std::filesystem::path& path, const Study& study, const StudyFocus& focus);

} // namespace thymus
