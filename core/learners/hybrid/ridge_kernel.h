#pragma once

#include <cstddef>

// The vector loops of kernel ridge regression. No sum depends on the width of the processor's vectors.
namespace thymus {

/// A panel is this many columns of a matrix, stored row after row.
inline constexpr std::size_t panelWidth = 32;

/// Where panel p of an upper triangular matrix starts. It has the rows up to its last column.
constexpr std::size_t panelStart(std::size_t panel)
{
    return panel * (panel + 1) / 2 * panelWidth * panelWidth;
}

/// Solves U'X = B in place for rows [begin, end) of one panel, where B is 0 above `begin`. Both are multiples of
/// `panelWidth`. Given the last panel of U itself, filled from G, this is a step of the factorisation G = U'U, and it
/// writes the new `inversePivots`.
void solvePanel(const float* factor, float* inversePivots, float* panel, std::size_t begin, std::size_t end);

/// exp(-rate × d²), or with `root` exp(-sqrt(rate × d²)). `count` is a multiple of 16.
void similaritiesOf(const float* squaredDistances, std::size_t count, float rate, bool root, float* similarities);

/// `count` is a multiple of 16.
float dotProduct(const float* first, const float* second, std::size_t count);

/// Adds to each of a panel's columns' sums the products of its rows and those of `factors`, which are `stride` apart.
void addPanelProducts(const float* panel, const float* factors, std::size_t stride, std::size_t rows, float* sums);

} // namespace thymus
