#pragma once

#include "core/base/matrix.h"

#include <cmath>
#include <span>

// Information measures of weighted counts, in bits.
namespace thymus {

/// x log2 x, and 0 at 0. Small whole numbers come from a table.
inline double xLog2x(double x)
{
    constexpr int tableSize = 1 << 16;
    static const std::vector<double> table = [] {
        std::vector<double> values(tableSize);
        for (int count = 1; count < tableSize; ++count)
            values[count] = count * std::log2(count);
        return values;
    }();
    if (x >= 0 && x < tableSize && static_cast<int>(x) == x)
        return table[static_cast<int>(x)];
    return x <= 0 ? 0 : x * std::log2(x);
}

double entropy(std::span<const double> counts);

/// I(row; column) of a table of joint counts.
double mutualInformation(const Matrix& joint);

std::vector<double> rowTotals(const Matrix& table);
std::vector<double> columnTotals(const Matrix& table);

} // namespace thymus
