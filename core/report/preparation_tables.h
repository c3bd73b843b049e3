#pragma once

#include "core/filters/prepared_table.h"
#include "core/io/output/table.h"

namespace thymus {

/// Rows, missing cells, numeric predictors and class sizes, before and after.
Table preparationEffectTable(const PreparedTable& table);

/// For each learner, what its own `numeric` and `missing` settings still have to do on the prepared rows.
Table ownSettingsTable(const PreparedTable& table, const std::vector<Spec>& learners);

/// For each column, how often attribute selection kept it over the folds, with its mean rank and score.
Table foldSelectionTable(const std::vector<ColumnRanking>& folds, const Preparation& preparation, std::size_t limit);
/// For a table whose first column names the columns. Without `folds`, a note says how to get them.
void addFoldsKept(Table& table, const std::vector<ColumnRanking>* folds);

} // namespace thymus
