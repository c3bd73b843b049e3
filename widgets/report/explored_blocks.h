#pragma once

#include "widgets/report/document.h"
#include "widgets/report/report_data.h"

namespace thymus {

/// Descriptive statistics of each predictor, by class if there are few classes.
std::vector<Document::Block> descriptionBlocks(ReportData& data, const RunContext& context);

/// The figures and tables of some views of the data. A view that the table cannot give is left out with a warning.
std::vector<Document::Block> exploredBlocks(ReportData& data, const std::vector<std::string>& views,
                                            const RunContext& context);

/// The words with the most evidence in one model. None without text, or if the file has changed since the run.
std::vector<Document::Block> rankedWordBlocks(const TrainedModel& trained, ReportData& data, const RunContext& context);

} // namespace thymus
