#pragma once

#include "core/base/run_context.h"
#include "core/io/output/table.h"

#include <optional>

// What the matching of a file's columns found, and how to tell the user.
namespace thymus {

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

    void addUnseenExample(const std::string& label);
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

} // namespace thymus
