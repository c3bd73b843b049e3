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

/// The logistic regression on landmarks tries its ridges in turn, until the held-out loss rises.
inline constexpr std::size_t mostLandmarks = 256;
inline constexpr double landmarkRate = 0.5;
inline constexpr double landmarkRidges[] = {0.3, 0.03, 0.003, 0.0003};
/// Up to `trialRows`, more folds cost little, and their scores are nearer to those of the fit on all rows.
inline constexpr int landmarkFolds = 4;
inline constexpr int landmarkFoldsOfSmallTable = 10;
inline constexpr int landmarkSteps = 40;
/// Added to each landmark's similarity to itself, so that equal landmarks get no large coefficients.
inline constexpr double landmarkJitter = 1e-3;
/// A guess at p(1 - p), which only scales the steps of the search.
inline constexpr double usualVariance = 0.03;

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
/// The penalty on the weights has equal centres with this sum. A kernel's centre falls to 0 as its gain over the class
/// shares falls from `usefulGain` to `uselessGain` of the other terms' gain, which then take its part.
inline constexpr double usualWeightSum = 1.08;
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
/// Rows × classes of the regression on landmarks.
inline constexpr std::size_t mostLandmarkCells = 32768;
inline constexpr std::size_t mostLandmarkClasses = 64;

inline constexpr std::size_t leastRows = 10;
/// Fewer rows cannot tell which ridge is best.
inline constexpr std::size_t leastRowsForLandmarks = 100;

} // namespace thymus::hybrid
