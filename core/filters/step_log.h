#pragma once

#include "core/data/data_view.h"
#include "core/filters/ranked_column.h"
#include "core/io/output/table.h"

#include <map>

namespace thymus {

/// What a step found when it chose among columns.
struct StepReport {
    std::string step;
    ColumnRanking ranking;
    std::string scoreName;
    Table table;
};

/// What the steps did, for a person to read. Folds keep none.
struct StepLog {
    /// By the step's id.
    std::map<std::string, std::string> effects;
    std::vector<StepReport> reports;
};

/// Such as "Rows: 768 → 1000."
std::string effectText(const DataView& before, const DataView& after);

} // namespace thymus
