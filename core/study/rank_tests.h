#pragma once

#include "core/base/matrix.h"

// Tests that compare methods over many data sets (Demšar, 2006).
namespace thymus {

/// Values that differ by less are equal: the rest is the rounding of floating-point numbers.
inline constexpr double tieTolerance = 1e-10;

/// From 1 for the least; equal values share the mean of their ranks.
std::vector<double> ranksOf(std::span<const double> values);

struct SignedRankTest {
    /// The lesser of the rank sums of the positive and the negative differences.
    double statistic = 0;
    /// Two-sided.
    double p = 1;
};

/// Wilcoxon's test; zeros are dropped. As in SciPy, p is exact for up to 13 differences, and for up to 50 without
/// ties or zeros. Otherwise it comes from the normal approximation, corrected for ties.
SignedRankTest wilcoxonTest(std::span<const double> differences);

struct FriedmanTest {
    std::vector<double> meanRanks;
    /// Chi-squared with methods - 1 degrees of freedom, corrected for ties.
    double statistic = 0;
    double p = 1;
    /// Nemenyi's: mean ranks that lie further apart differ at the 5% level.
    double criticalDifference = 0;
};

/// `losses` has a row for each data set and a column for each method, at least one by two; the least ranks first.
FriedmanTest friedmanTest(const Matrix& losses);

/// The chance that the range of `count` standard normal values exceeds `range`.
double normalRangeTail(double range, std::size_t count);

/// The longest runs [first, last] of rising mean ranks that span no more than the critical difference.
std::vector<std::pair<std::size_t, std::size_t>> indistinguishableRuns(std::span<const double> risingRanks,
                                                                       double criticalDifference);

} // namespace thymus
