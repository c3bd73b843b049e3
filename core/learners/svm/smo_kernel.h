#pragma once

#include <cstddef>

namespace thymus {

/// Arrays with one number for each row, padded to a multiple of 16.
struct SmoArrays {
    std::size_t count;
    double* slopes;
    /// 0 where a coefficient can rise, or fall; otherwise -infinity.
    const float* canRise;
    const float* canFall;
};

struct SmoChoice {
    std::size_t row;
    /// -infinity if no row qualifies.
    double value;
};

/// Subtracts step × (rising - falling), two rows of the kernel, from the slopes. Gives the first row with the largest
/// slope among those that can rise.
SmoChoice stepAndChooseRising(const SmoArrays& arrays, double step, const float* rising, const float* falling);

/// The first row that can fall with the largest gap^2 / curvature, where gap = top - slope and curvature =
/// 2 (diagonal - kernel). The value is the largest gap.
SmoChoice chooseFalling(const SmoArrays& arrays, double top, const float* kernel, double diagonal);

inline constexpr double leastCurvature = 1e-9;

} // namespace thymus
