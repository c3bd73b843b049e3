#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"

namespace thymus {

/// Which of a table's rows to show, and in what order.
struct RowQuery {
    /// Part of a label, in any case; a number or an ISO date; one of those after =, !=, <, <=, > or >=; or ? for
    /// missing cells. Empty keeps every row.
    std::string filter = {};
    /// Without one, any column may match.
    std::optional<std::size_t> filterColumn = {};
    /// Equal cells keep the file's order, and missing ones come last.
    std::optional<std::size_t> sortColumn = {};
    bool descending = false;

    bool operator==(const RowQuery&) const = default;
};

std::vector<RowIndex> queryRows(const Dataset& table, const RowQuery& query, const RunContext& context);

} // namespace thymus
