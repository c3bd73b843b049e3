#pragma once

#include "core/eval/diagnostics.h"
#include "core/project/run_data.h"

namespace thymus {

/// A run's test rows, divided by the values or ranges of one column.
struct Subgroups {
    std::string column;
    std::vector<std::string> names;
    /// For each name, places among the test rows. None is empty.
    std::vector<std::vector<RowIndex>> members;
};

/// The names that `subgroupsOf` takes, as far as the run knows them.
std::vector<std::string> subgroupColumns(const Run& run);
/// Refuses a name that is not in the table, and a column of free text.
std::size_t subgroupColumnIndex(const Dataset& table, const std::string& column);
/// With a test file, the column is read from that file.
Subgroups subgroupsOf(const Run& run, const RunData& data, const std::string& column, const RunContext& context);

struct SubgroupScores {
    /// Each counts once, however often it was tested.
    std::size_t rows = 0;
    Confusion confusion;
    Diagnostics diagnostics;
};

/// At the model's threshold, for each subgroup.
std::vector<SubgroupScores> scoreSubgroups(const Evaluation& evaluation, const LearnerResult& result,
                                           const DecisionSettings& decisions, const Subgroups& subgroups);

} // namespace thymus
