#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/data/sparse.h"

namespace thymus {

/// One sparse column as a linear model sees it: a feature that a row has is worth rowScales[row] × its own scale.
struct ScaledFeatures {
    ColumnView cells;
    /// The squares of the features' own scales.
    std::vector<float> squares;
    /// One for each row of the view.
    std::vector<float> rowScales;
};

/// score(c) = intercepts[c] + sum over groups g of rowScale × sum over the row's features f of weights[g][f × classes +
/// c].
struct LinearWeights {
    std::vector<std::vector<float>> weights;
    std::vector<double> intercepts;
};

struct DualProblem {
    const DataView& view;
    /// The training rows among those of the view.
    std::span<const RowIndex> rows;
    std::span<const ScaledFeatures> groups;
    /// For each training row, the sum of its squared values.
    std::span<const float> squaredLengths;
    double cost;
};

/// A linear support vector machine for each class against the rest, by dual coordinate descent (Hsieh, Chang, Lin,
/// Keerthi and Sundararajan, 2008). It minimises |w|² / 2 + cost × sum of row weight × max(0, 1 - y score)².
/// A class without rows gets zeros.
LinearWeights solveDual(const DualProblem& problem, double tolerance, const RunContext& context);

} // namespace thymus
