#include "core/math/information.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {

XLog2x::XLog2x()
{
    static const std::vector<double> table = [] {
        std::vector<double> values(tableSize);
        for (int count = 1; count < tableSize; ++count)
            values[count] = count * std::log2(count);
        return values;
    }();
    m_table = table.data();
}

double entropy(std::span<const double> counts)
{
    const XLog2x bits;
    double total = 0;
    double sum = 0;
    for (const double count : counts) {
        total += count;
        sum += bits(count);
    }
    return total > 0 ? std::max(0.0, (bits(total) - sum) / total) : 0;
}

double mutualInformation(const Matrix& joint)
{
    const double information = entropy(rowTotals(joint)) + entropy(columnTotals(joint)) - entropy(joint.cells());
    // Independent variables give exactly 0, not rounding noise that a normalisation would blow up.
    return information > 1e-12 ? information : 0;
}

std::vector<double> rowTotals(const Matrix& table)
{
    std::vector<double> totals(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row)
        totals[row] = std::accumulate(table.row(row).begin(), table.row(row).end(), 0.0);
    return totals;
}

std::vector<double> columnTotals(const Matrix& table)
{
    std::vector<double> totals(table.columns());
    for (std::size_t row = 0; row < table.rows(); ++row)
        std::ranges::transform(totals, table.row(row), totals.begin(), std::plus());
    return totals;
}

} // namespace thymus
