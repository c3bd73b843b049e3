#pragma once

#include <cstddef>

/// The tuning constants of `hybrid`.
namespace thymus::hybrid {

/// One regression. The rate is for distances whose mean square is 1.
struct Setting {
    float rate;
    double ridge;
};
inline constexpr Setting gaussianSettings[] = {{0.5F, 0.01}, {2, 0.03}, {2, 0.5}, {6, 0.1}};
inline constexpr Setting laplaceSettings[] = {{1, 0.01}, {1, 0.3}};

/// Standardised numbers are clipped here.
inline constexpr double clip = 8;
/// For the Gaussian kernel, a predictor is scaled by (I / mean I + leastRelevance)^relevancePower, where I is its
/// mutual information with the class on this many bins.
inline constexpr int relevanceBins = 6;
inline constexpr double leastRelevance = 0.05;
inline constexpr double relevancePower = 0.25;

/// What turns a regression's scores into log odds, before rows say otherwise.
inline constexpr double usualSlope = 4.5;
/// A kernel's regressions are averaged in proportion to exp(-loss / temperature), with the loss summed over rows.
inline constexpr double temperature = 4;
/// The centre and the stiffness of the penalty on each of the three weights. A kernel's centre falls to 0 as its gain
/// over the class shares falls from `usefulGain` to `uselessGain` of the other terms' gain, which then take its part.
inline constexpr double evenWeight = 0.36;
inline constexpr double weightStiffness = 15;
inline constexpr double usefulGain = 0.8;
inline constexpr double uselessGain = 0.3;
inline constexpr double leastWeight = 0.02;

// The cost levels off at these.
/// Beyond this many rows, a trial on that many drops the regressions whose share is small.
inline constexpr std::size_t trialRows = 1024;
inline constexpr double leastShare = 0.15;
inline constexpr std::size_t mostRegionRows = 2048;
inline constexpr std::size_t mostRows = 8 * mostRegionRows;
/// Features and coefficients of all stored rows.
inline constexpr std::size_t mostStoredNumbers = 4'000'000;
inline constexpr std::size_t mostPredictors = 500;
inline constexpr std::size_t mostProbes = 4000;
inline constexpr std::size_t leastRows = 10;

} // namespace thymus::hybrid
