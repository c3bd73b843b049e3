#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The vector loops behind `MarginTable`. A vector's lanes are rows, so any number of classes fills them.
namespace thymus {

inline constexpr std::size_t tileRows = 16;
/// A margin is stored as a 16-bit count of these steps, which reaches ±64.
inline constexpr float marginStep = 1.0F / 512;

/// Consecutive tiles of rows.
struct MarginTiles {
    /// [tile][pair of terms][rival][row], with the even term in the low half.
    const std::int32_t* margins;
    std::size_t tileStride;
    /// [tile][rival][row]: the prior's margin.
    const float* offsets;
    const float* rowWeights;
    std::size_t tiles;
    std::size_t pairs;
    std::size_t rivals;
};

/// Weights as pairs of 16-bit integers, scaled so that no row's sum of products overflows.
struct PackedWeights {
    const std::int32_t* pairs;
    /// What one unit of that sum is worth.
    float step;
};

/// Stores one term for one tile and returns its largest magnitude. `evidence` is [class][row].
float storeMargins(const float* evidence, std::size_t classStride, const std::int32_t* labels, std::size_t rivals,
                   bool oddTerm, std::int32_t* margins);

/// For each weight vector, the weight of the rows that it gets right.
void countCorrect(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals);
/// For each weight vector, the weighted sum of ln P(own class | row).
void sumLogLikelihoods(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals);
/// P(rival) / P(own class), as [tile][rival][row].
void rivalOdds(const MarginTiles& tiles, const PackedWeights& weights, float* odds);

/// Returns the weighted sum of -ln P(own class | row) and adds its gradient to `gradient`. `weights` and
/// `gradient` have two entries for each pair. `residuals` gets row weight × P(rival), as [tile][rival][row].
double lossWithGradient(const MarginTiles& tiles, const float* weights, float* residuals, double* gradient);

} // namespace thymus
