#pragma once

#include "core/base/matrix.h"

namespace thymus {

/// Pearson's test of independence, without a continuity correction. Empty rows and columns do not count.
struct ChiSquaredTest {
    double statistic = 0;
    /// 0 if fewer than two rows or columns have counts. Then nothing can be tested.
    std::size_t degrees = 0;
    double cramersV = 0;
    /// Cochran's rule: no expected count is below 1, and at most a fifth of them are below 5.
    bool reliable = true;

    double p() const;
};

ChiSquaredTest chiSquaredTest(const Matrix& counts);

} // namespace thymus
