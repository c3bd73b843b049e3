#pragma once

#include "widgets/report/document.h"
#include "widgets/report/report_data.h"

// The parts of a report that show what the Explain page shows, for one model of a run.
namespace thymus {

/// Each column's total effect, and the drawing of each of the run's trees.
std::vector<Document::Block> effectBlocks(const Run& run, std::size_t learner, ReportData& data,
                                          const RunContext& context);

/// The way from the prior to the probabilities for the table's first row. None if the model's score is not a sum.
std::vector<Document::Block> calculationBlocks(const Run& run, std::size_t learner, ReportData& data);

} // namespace thymus
