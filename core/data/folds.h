#pragma once

#include "core/data/data_view.h"

#include <functional>

// Rows without a class are in no test set. Folds follow the view's ties: a group is tested as a whole, and under a time
// order the training rows are earlier than the test rows. There may then be fewer folds than were asked for, or none.
namespace thymus {

/// Rows of a view, rising.
struct Fold {
    std::vector<RowIndex> testRows;
    /// Listed when asked for, since all folds' lists together would not fit in memory.
    std::function<std::vector<RowIndex>()> trainingRows;
};

/// Stratified. Without ties, the folds that WEKA gives for the same seed.
std::vector<Fold> crossValidationFolds(const DataView& rows, int count, std::uint64_t seed);
/// One stratified fold.
std::vector<Fold> splitFolds(const DataView& rows, double trainPercent, std::uint64_t seed);
/// A fold for each row, group or time.
std::vector<Fold> leaveOneOutFolds(const DataView& rows);

} // namespace thymus
