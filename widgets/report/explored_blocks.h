#pragma once

#include "core/project/run.h"
#include "widgets/report/document.h"

namespace thymus {

/// The figures and tables of some views of the run's data, which is read again, since a run holds no cells. A view that
/// the table cannot give is left out with a warning.
std::vector<Document::Block> exploredBlocks(const Run& run, const std::vector<std::string>& views,
                                            const RunContext& context);

/// The words with the most evidence in one model. None without text, or if the file has changed since the run.
std::vector<Document::Block> rankedWordBlocks(const Run& run, std::size_t learner, const RunContext& context);

} // namespace thymus
