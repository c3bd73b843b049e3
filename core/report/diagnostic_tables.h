#pragma once

#include "core/io/output/table.h"
#include "core/project/subgroups.h"

// The tables of a diagnostic paper: scores with 95% intervals, at each model's threshold.
namespace thymus {

/// Sensitivity, specificity and their kin, and the calibration line if the result has its probabilities.
Table diagnosticTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions);
/// The same with a column for each model but the baseline.
Table diagnosticsOfModelsTable(const Evaluation& evaluation, const DecisionSettings& decisions);
/// One model against each other one but the baseline. It may have no rows.
Table deLongTable(const Evaluation& evaluation, std::size_t learner);
Table subgroupTable(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions,
                    const Subgroups& subgroups);

} // namespace thymus
