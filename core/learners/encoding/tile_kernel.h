#pragma once

#include <cstddef>

// Arithmetic on the dense part of `EncodedRows`. No sum depends on the width of the processor's vectors.
namespace thymus {

/// Whole tiles.
struct Tiles {
    const float* cells;
    std::size_t rows;
    std::size_t width;
};

/// Squared distances to each row from a row that lies in a tile, or from it and the three after it in turn.
void distancesFromOne(const float* probe, const Tiles& tiles, float* distances);
void distancesFromFour(const float* probes, const Tiles& tiles, float* distances);

/// Adds the product of each row and `coefficients` to its score.
void addRowProducts(const Tiles& tiles, const float* coefficients, float* scores);

inline constexpr std::size_t partialSums = 16;
/// Adds the product of each feature and `factors`, which has one for each row, to the feature's `partialSums`.
void addFeatureProducts(const Tiles& tiles, const float* factors, float* sums);

/// Replaces each value v, of a multiple of 16, by exp(scale × v). The product must not be positive.
void exponentials(float* values, std::size_t count, float scale);

} // namespace thymus
