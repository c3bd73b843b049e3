#pragma once

#include "core/predict/prediction_file.h"

namespace thymus {

/// Typed values by the names of their columns. A column with no entry is unknown, and evidence of nothing.
using CaseValues = std::map<std::string, std::string>;

/// The columns that a case can have: those that the model reads, or that its edits make them from.
std::vector<std::shared_ptr<const Attribute>> caseColumns(const TrainedModel& model);

/// Each value is read as a cell of a file is. Throws `Error` if none is given, or for a name that is not a column.
PredictedFile predictCase(const TrainedModel& model, const CaseValues& values, const Mapping& mapping,
                          const RunContext& context);

/// From a line of names above a line of values, or from one line with a value for each of `caseColumns`.
CaseValues pastedCase(const TrainedModel& model, const std::string& text, const Mapping& mapping);

} // namespace thymus
