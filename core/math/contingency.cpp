#include "core/math/contingency.h"

#include "core/math/information.h"

#include <boost/math/special_functions/gamma.hpp>

#include <numeric>

namespace thymus {

double ChiSquaredTest::p() const
{
    return degrees == 0 ? 1 : boost::math::gamma_q(static_cast<double>(degrees) / 2, statistic / 2);
}

// chi² = sum (O - E)² / E, with E = row total * column total / n;  V = sqrt(chi² / (n (min(rows, columns) - 1)))
ChiSquaredTest chiSquaredTest(const Matrix& counts)
{
    const std::vector<double> down = rowTotals(counts);
    const std::vector<double> across = columnTotals(counts);
    const auto filled = [](double total) { return total > 0; };
    const auto rows = static_cast<std::size_t>(std::ranges::count_if(down, filled));
    const auto columns = static_cast<std::size_t>(std::ranges::count_if(across, filled));
    if (rows < 2 || columns < 2)
        return {};
    const double total = std::accumulate(down.begin(), down.end(), 0.0);
    ChiSquaredTest test{.degrees = (rows - 1) * (columns - 1)};
    std::size_t small = 0;
    for (std::size_t row = 0; row < down.size(); ++row) {
        for (std::size_t column = 0; column < across.size(); ++column) {
            const double expected = down[row] * across[column] / total;
            if (expected == 0)
                continue;
            const double excess = counts(row, column) - expected;
            test.statistic += excess * excess / expected;
            small += expected < 5 ? 1 : 0;
            test.reliable = test.reliable && expected >= 1;
        }
    }
    test.reliable = test.reliable && 5 * small <= rows * columns;
    test.cramersV = std::sqrt(test.statistic / total / static_cast<double>(std::min(rows, columns) - 1));
    return test;
}

} // namespace thymus
