#pragma once

#include "core/eval/evaluation.h"

#include <filesystem>

namespace thymus {

/// Every ROC point of every model and class: learner,class,threshold,fpr,tpr.
void writeRocCsv(const std::filesystem::path& path, const Evaluation& evaluation, const RunContext& context);
/// A row for each step: the exported series, then the weights.
void writeTraceCsv(const std::filesystem::path& path, const Trace& trace);

} // namespace thymus
