#pragma once

#include "core/data/data_view.h"

#include <functional>

// Rows without a class are in no test set.
namespace thymus {

/// Rows of a view, rising.
struct Fold {
    std::vector<RowIndex> testRows;
    /// Listed when asked for, since all folds' lists together would not fit in memory.
    std::function<std::vector<RowIndex>()> trainingRows;
};

/// Stratified: the folds that WEKA gives for the same seed.
std::vector<Fold> crossValidationFolds(const DataView& rows, int count, std::uint64_t seed);
/// Stratified.
Fold splitFold(const DataView& rows, double trainPercent, std::uint64_t seed);
std::vector<Fold> leaveOneOutFolds(const DataView& rows);

} // namespace thymus
