#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace thymus {

struct TrainedModel;

struct ModelExportOptions {
    /// "sqlite", "postgresql" or "mysql".
    std::string dialect = "sqlite";
    /// What the query selects from; it may be SCHEMA.TABLE.
    std::string table = "input";
    /// Of a workbook: how many rows get formulas. 0 leaves it to the size of the model.
    int rows = 0;
};

/// Throws an `Error` if the learner, a step, an edit or a column has no export of this kind. It writes nothing.
void checkExportable(const TrainedModel& model, bool toPython);

/// Writes an SQL query, a Python module or a workbook, by the extension .sql, .py or .xlsx. Returns the columns that
/// it reads. Throws an `Error` that names what cannot be exported, and then leaves the file as it was.
std::vector<std::string> exportModel(const TrainedModel& model, const std::filesystem::path& path,
                                     const ModelExportOptions& options = {});

} // namespace thymus
