#pragma once

#include "core/project/run.h"

// What a model answers on its test rows. Under a rule each fold has its own threshold, which never saw that fold.
namespace thymus {

/// For each test row. It needs the result's probabilities.
std::vector<Code> testAnswers(const Evaluation& evaluation, const LearnerResult& result,
                              const DecisionSettings& decisions);

/// Of those answers. Without a threshold it reads no row.
Confusion testConfusion(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions);

/// The result's metrics with that confusion matrix.
Metrics testMetrics(const Evaluation& evaluation, const LearnerResult& result, const DecisionSettings& decisions);
/// Of one fold's part of `testAnswers`.
Confusion foldConfusion(const Evaluation& evaluation, const LearnerResult& result, std::span<const Code> answers,
                        std::size_t fold);

/// `wanted` with the thresholds that its rule, if it has one, chooses for this run. `rows` are the run's `tiedRows`.
DecisionSettings withChosenThresholds(DecisionSettings wanted, const Run& run, const DataView& rows,
                                      const RunContext& context);

} // namespace thymus
