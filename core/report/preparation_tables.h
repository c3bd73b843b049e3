#pragma once

#include "core/filters/prepared_table.h"
#include "core/io/output/table.h"

namespace thymus {

/// Rows, missing cells, numeric predictors and class sizes, before and after.
Table preparationEffectTable(const PreparedTable& table);

/// For each learner, what its own `numeric` and `missing` settings still have to do on the prepared rows.
Table ownSettingsTable(const PreparedTable& table, const std::vector<Spec>& learners);

/// One column's sums over the folds that ranked it.
struct SelectionTally {
    std::size_t kept = 0;
    std::size_t ranked = 0;
    double ranks = 0;
    double scores = 0;

    double meanRank() const { return ranks / static_cast<double>(ranked); }
    double meanScore() const { return scores / static_cast<double>(ranked); }
};

std::map<std::string, SelectionTally> tallyByColumn(const std::vector<ColumnRanking>& folds);
/// For each column, how often attribute selection kept it over the folds, with its mean rank and score.
Table foldSelectionTable(const std::vector<ColumnRanking>& folds, const Preparation& preparation);
/// For a table whose first column names the columns. Without `folds`, a note says how to get them.
void addFoldsKept(Table& table, const std::vector<ColumnRanking>* folds);

} // namespace thymus
