#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

namespace thymus {

/// Equal for equal cells of one column, and for missing ones.
std::uint64_t cellKey(const Column& column, std::size_t row);

/// For each key, the place of the first one that equals it.
std::vector<RowIndex> firstEqualRows(std::span<const std::uint64_t> keys);
/// For each key, the number of its value: 0, 1, 2 and so on, in the order in which the values first appear.
std::vector<RowIndex> valueNumbers(std::span<const std::uint64_t> keys);

/// For each of the first `rowCount` rows, the first row with the same value. A missing cell stands alone.
std::vector<RowIndex> groupsOf(const Column& column, std::size_t rowCount);

/// For each row, the first row with the same predictors. Empty if few rows repeat, or if they coincide by chance.
std::vector<RowIndex> findCopies(const Dataset& table, const RunContext& context);

/// How many test rows equal a training row; 0 if chance explains them.
std::size_t repeatedTrainingRows(const DataView& training, const DataView& test, const RunContext& context);

} // namespace thymus
