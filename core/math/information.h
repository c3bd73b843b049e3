#pragma once

#include "core/base/matrix.h"

#include <span>

// Information measures of weighted counts, in bits.
namespace thymus {

/// x log2 x, and 0 at 0. Small whole numbers come from a table.
double xLog2x(double x);

double entropy(std::span<const double> counts);

/// I(row; column) of a table of joint counts.
double mutualInformation(const Matrix& joint);

std::vector<double> rowTotals(const Matrix& table);
std::vector<double> columnTotals(const Matrix& table);

} // namespace thymus
