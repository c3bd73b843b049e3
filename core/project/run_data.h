#pragma once

#include "core/predict/column_matching.h"
#include "core/project/run.h"

// The rows behind a run, for work that needs more than its predictions.
namespace thymus {

struct LearningCurve;

struct RunData {
    Dataset dataset;
    /// Null if the table has no edits.
    std::shared_ptr<const EditedTable> edited = {};
};

/// Reads the table again. Refuses if one of its files has changed or moved since the run.
RunData readRunData(const Run& run, const RunContext& context);

/// A test file is a sibling of the data: a marker such as -999 must mean the same in both.
ReadOptions testFileReading(const DataSource& source);
/// The plan's test file in the schema of `training`, after the same edits.
MatchedRows readTestFile(const EvaluationPlan& plan, const DataSource& source, const DataView& training,
                         const EditedTable* edited, const RunContext& context);
/// None unless the run has a test file. Refuses one whose rows are no longer those that were tested.
std::optional<MatchedRows> readTestFileAgain(const Run& run, const RunData& data, const RunContext& context);

LearningCurve learningCurveOf(const Run& run, const RunData& data, const RunContext& context);

} // namespace thymus
