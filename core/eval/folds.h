#pragma once

#include "core/eval/plan.h"

namespace thymus {

struct Fold {
    int repeat = 0;
    /// Within the repeat.
    int number = 0;
    /// Rising. Every other row is for training.
    std::vector<RowIndex> testRows;
};

inline constexpr std::size_t maxLeaveOneOutRows = 50'000;

/// Stratified folds or splits of the labelled rows; unlabelled rows are in no test set. Cross-validation gives
/// the folds that WEKA gives for the same seed. Repeat r uses seed + r.
std::vector<Fold> makeFolds(std::span<const Code> labels, const EvaluationPlan& plan);

std::vector<RowIndex> trainingRowsOf(const Fold& fold, std::size_t rowCount);

} // namespace thymus
