#pragma once

#include "core/io/output/table.h"
#include "core/project/run.h"
#include "core/report/score_columns.h"

// Tables of the chosen scores. Each model is scored at its threshold, if it has one.
namespace thymus {

struct LearningCurve;

/// A row for each model, in the order of `Evaluation::ranking`.
Table leaderboardTable(const Evaluation& evaluation, const DecisionSettings& decisions = {},
                       const ScoreChoice& choice = {});
/// Both averages of precision, recall and F1; no rows if `shown` has them all.
Table averagesTable(const Evaluation& evaluation, const DecisionSettings& decisions, const ScoreChoice& shown);

/// Not with a single test set, nor with leave-one-out.
bool hasFoldScores(const Evaluation& evaluation);
/// A row for each fold, and their mean and standard deviation.
Table foldTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                const ScoreChoice& choice);
/// The same with a column for each model, by the score that ranks them.
Table foldsOfModelsTable(const Evaluation& evaluation, const DecisionSettings& decisions);

Table learningCurveTable(const Evaluation& evaluation, const LearningCurve& curve);

/// For a table's cell: a number, a range over the folds, or "none".
std::string thresholdCell(const Evaluation& evaluation, const Spec& learner, const DecisionSettings& decisions);
bool hasThresholds(const Evaluation& evaluation, const DecisionSettings& decisions);

} // namespace thymus
