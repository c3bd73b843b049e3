#pragma once

#include "core/data/data_view.h"

#include <optional>

namespace thymus {

/// Tukey's rule: an outlier lies more than this many interquartile ranges outside the quartiles.
inline constexpr double outlierDistance = 1.5;

struct Bounds {
    double low = 0;
    double high = 0;

    /// False for a missing number.
    bool excludes(double value) const { return value < low || value > high; }
};

struct FiveNumbers {
    double minimum = 0;
    double lowerQuartile = 0;
    double median = 0;
    double upperQuartile = 0;
    double maximum = 0;

    double interquartileRange() const { return upperQuartile - lowerQuartile; }
    /// None if the quartiles are equal, as in a column of mostly 0: every other value would be an outlier.
    std::optional<Bounds> fences(double distance = outlierDistance) const;
};

/// Weighted. With equal weights, the quartiles are those of R's and NumPy's default. None if every cell is missing.
std::optional<FiveNumbers> fiveNumbersOf(const DataView& rows, std::size_t predictor);

} // namespace thymus
