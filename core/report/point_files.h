#pragma once

#include "core/project/run.h"

#include <filesystem>

namespace thymus {

/// Every ROC point of every model and class: learner,class,threshold,fpr,tpr.
void writeRocCsv(const std::filesystem::path& path, const Evaluation& evaluation, const RunContext& context);
/// A row for each test row and model: row,fold,learner,actual,predicted, and p(LABEL) for each class.
void writePredictionsCsv(const std::filesystem::path& path, const Evaluation& evaluation,
                         const DecisionSettings& decisions, const RunContext& context);
/// A row for each step: the exported series, then the weights.
void writeTraceCsv(const std::filesystem::path& path, const Trace& trace);

} // namespace thymus
