#pragma once

#include <span>
#include <vector>

namespace thymus {

inline constexpr double significanceLevel = 0.05;

/// Divided by n - 1; NaN for fewer than two values.
double sampleVariance(std::span<const double> values);

struct PairedTest {
    double mean = 0;
    /// The 95% interval of the mean difference.
    double low = 0;
    double high = 0;
    double t = 0;
    /// Two-sided; NaN, like the interval, for fewer than two pairs.
    double p = 1;
};

enum class Reference { Student, Normal };

/// The corrected resampled t-test of Nadeau and Bengio (2003), t = mean / sqrt((1/J + ratio) s²), which
/// allows for training sets that overlap. With a ratio of 0 it is the ordinary paired t-test.
PairedTest correctedTTest(std::span<const double> differences, double testToTrainingRatio,
                          Reference reference = Reference::Student);

/// Holm's step-down adjustment. NaN stays NaN and does not count as a test.
std::vector<double> holmAdjusted(std::span<const double> pValues);

} // namespace thymus
