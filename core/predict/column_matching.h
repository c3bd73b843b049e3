#pragma once

#include "core/base/error.h"
#include "core/data/value_ranges.h"
#include "core/io/output/table.h"
#include "core/io/table_reader.h"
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

/// Where one of a model's columns was found in a file.
struct ColumnMatch {
    std::string name;
    /// None if the file lacks it.
    std::optional<std::size_t> fileColumn = {};
    /// If it is absent because the match is ambiguous: the file's columns that fit.
    std::vector<std::string> candidates = {};
    /// False if attribute selection removed it.
    bool isRead = true;
    /// Cells with a label that the model does not know. A predictor's get `unseenCode`.
    std::size_t unseenCells = 0;
    /// The first such labels.
    std::vector<std::string> unseenLabels = {};
    bool hasValues = false;
    /// Numbers that lie further outside the training range than it is wide, with one of them and that range as text.
    std::size_t farCells = 0;
    std::string farExample = {};
    std::string trainingRange = {};
};

struct ColumnMatches {
    std::vector<std::string> fileColumns;
    std::vector<ColumnMatch> predictors;
    ColumnMatch target;
    std::size_t rowCount = 0;

    /// Takes in the next rows of the same file.
    void add(const ColumnMatches& later);
    /// Of unseen labels, blank columns and numbers far outside the training range.
    void warn(const std::string& fileName, const RunContext& context) const;

    /// The file's columns that the model does not use.
    std::vector<std::size_t> unusedPlaces() const;
    std::vector<std::string> unusedColumns() const;
    /// Absent predictors, and columns that `warn` names.
    std::size_t columnsInTrouble() const;
    bool hasTrouble() const { return columnsInTrouble() > 0; }
    /// One sentence on how the columns matched.
    std::string summary() const;
    /// A line for each column, those in trouble first.
    Table matchTable() const;

private:
    bool isBlank(const ColumnMatch& match) const;
    bool isInTrouble(const ColumnMatch& match) const;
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
