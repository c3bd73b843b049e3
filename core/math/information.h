#pragma once

#include "core/base/matrix.h"

#include <algorithm>
#include <cmath>
#include <span>

// Information measures of weighted counts, in bits.
namespace thymus {

/// x log2 x, and 0 at 0. Small whole numbers come from a table, which a loop finds once by holding one of these.
class XLog2x {
public:
    XLog2x();

    double operator()(double x) const
    {
        const auto whole = static_cast<int>(x > 0 ? std::min<double>(x, tableSize - 1) : 0);
        if (whole == x) [[likely]]
            return m_table[whole];
        return x <= 0 ? 0 : x * std::log2(x);
    }

private:
    static constexpr int tableSize = 1 << 16;
    const double* m_table;
};

inline double xLog2x(double x)
{
    return XLog2x()(x);
}

double entropy(std::span<const double> counts);

/// I(row; column) of a table of joint counts.
double mutualInformation(const Matrix& joint);

std::vector<double> rowTotals(const Matrix& table);
std::vector<double> columnTotals(const Matrix& table);

} // namespace thymus
