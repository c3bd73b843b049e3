#pragma once

#include "core/base/error.h"
#include "core/data/value_ranges.h"
#include "core/io/table_reader.h"
#include "core/predict/column_matches.h"
#include "core/predict/mapping.h"

namespace thymus {

class EditRecipe;
struct TrainedModel;

struct MatchOptions {
    /// Takes a predictor that the file lacks as missing in every row, instead of refusing the file.
    bool allowMissingColumns = false;
    /// The model's, which make its columns from the file's.
    std::shared_ptr<const EditRecipe> edits = {};
    /// Of the training rows, if they are known.
    ValueRanges ranges = {};
    /// See `Model::predictorsRead`. A file may lack the others.
    std::optional<std::vector<std::size_t>> predictorsRead = {};
    Mapping mapping = {};

    /// The columns to look for in the file.
    Schema rawSchema(const Schema& schema) const;
};

/// The options with what the model knows of its columns.
MatchOptions matchOptionsFor(const TrainedModel& model, MatchOptions options = {});
/// Rising.
std::vector<std::size_t> predictorsReadBy(const TrainedModel& model);

/// The refusal of a file that lacks predictors.
class AbsentColumns : public Error {
public:
    AbsentColumns(const std::string& message, std::vector<std::string> names)
        : Error(message), fileColumns(std::move(names))
    {
    }

    std::vector<std::string> fileColumns;
};

struct MatchedRows : ColumnMatches {
    /// In the schema's order and coding. A row's label is `missingCode` if its class is absent or unknown.
    DataView rows;
    /// The file itself, with all its columns.
    LoadedTable table;
};

/// Names match as in `findColumns`. Labels match exactly, or else apart from case, padding and a full stop; a label
/// such as 1.0 also matches 1. Refuses absent predictors by name, or warns of them. `fileName` is for those messages.
MatchedRows matchColumns(LoadedTable table, const std::string& fileName, std::shared_ptr<const Schema> schema,
                         const MatchOptions& options, const RunContext& context);

/// Reads the whole file, matches it and warns of unseen labels.
MatchedRows readMatching(const std::filesystem::path& path, std::shared_ptr<const Schema> schema,
                         const ReadOptions& readOptions, const MatchOptions& options, const RunContext& context);

} // namespace thymus
