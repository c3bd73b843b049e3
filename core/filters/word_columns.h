#pragma once

#include "core/filters/filter.h"

// For learners that take no sparse column: its most informative features become ordinary columns.
namespace thymus {

/// A feature's column is numeric, or "no" and "yes" where the sparse column records presence. Null if no column is
/// sparse.
FittedFilterPtr fitWordColumns(const DataView& training, std::size_t mostColumns, const RunContext& context);
FittedFilterPtr loadWordColumns(const Json& state, const Schema& schema);

} // namespace thymus
