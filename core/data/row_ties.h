#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"

namespace thymus {

/// What the folds follow, besides the class.
struct FoldsBy {
    /// Names of columns.
    std::string group = {};
    std::string time = {};
    /// The order of the rows stands for time.
    bool rowOrder = false;
    bool copies = false;

    bool followsTime() const { return rowOrder || !time.empty(); }
    bool keepsTogether() const { return copies || !group.empty(); }
    /// One sentence; empty for plain folds.
    std::string text() const;

    bool operator==(const FoldsBy&) const = default;
};

/// How the rows of a table depend on each other. A model that is tested on rows which depend on its training rows
/// scores better than it will on new ones.
struct RowTies {
    FoldsBy by;
    /// For each row, the first row of its group. Empty if every row stands alone.
    std::vector<RowIndex> groups = {};
    /// For each row. Empty if the order does not matter.
    std::vector<double> times = {};
    /// The rows of a group are equal or nearly so, and together tell little more than one of them.
    bool nearCopies = false;
};

/// From the Group and Time roles or, without them, from any column and from the order of the rows; and from copies.
/// The table has a class.
RowTies findTies(const Dataset& table, const RunContext& context);

} // namespace thymus
