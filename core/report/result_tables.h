#pragma once

#include "core/io/output/table.h"
#include "core/project/run.h"

namespace thymus {

Table comparisonTable(const Run& run);
Table confusionTable(const Schema& schema, const Confusion& confusion, const std::string& model);
/// Precision, recall, F1 and AUC of each class, and their averages.
Table classTable(const Schema& schema, const Confusion& confusion, const Metrics& metrics, const std::string& model);
/// The test rows in one cell of a confusion matrix, surest first, with their cells if `data` is given.
Table cellRowsTable(const Evaluation& evaluation, std::size_t learner, const DecisionSettings& decisions, Code truth,
                    Code predicted, const Dataset* data);
/// The same for "a × b" and "b × a", which folds may find in either order.
std::string termKey(const TermWeight& term);
/// The weights of the `limit` terms with the most effect in the fit on all rows, with their range over the folds.
Table weightTable(const Run& run, std::size_t learner, std::size_t limit);
/// Each parameter's value, defaults included.
Table settingsTable(const Experiment& experiment);

/// What a model finds of the positive class and what its errors cost. `confusion` is its `testConfusion`.
std::string decisionText(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                         const Confusion& confusion);

} // namespace thymus
