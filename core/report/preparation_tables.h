#pragma once

#include "core/filters/prepared_table.h"
#include "core/io/output/table.h"

namespace thymus {

/// Rows, missing cells, numeric predictors and class sizes, before and after.
Table preparationEffectTable(const PreparedTable& table);

/// For each learner, what its own `numeric` and `missing` settings still have to do on the prepared rows.
Table ownSettingsTable(const PreparedTable& table, const std::vector<Spec>& learners);

} // namespace thymus
