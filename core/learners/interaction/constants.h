#pragma once

#include <cstddef>

/// The tuning constants of `interaction`. A penalty is stiffness × (weight - centre)².
namespace thymus::interaction {

/// One way to cut a predictor, and the penalty on the weight of its term.
struct SingleRule {
    int bins;
    /// Multiplies the usual width of the blur.
    double blur;
    /// How many imaginary rows draw a cell towards what was expected of it.
    float backOff;
    double centre;
    double stiffness;
};
inline constexpr SingleRule plain{.bins = 24, .blur = 1, .backOff = 2, .centre = 0.35, .stiffness = 2.5};
inline constexpr SingleRule fine{.bins = 128, .blur = 1.0 / 6, .backOff = 3, .centre = 0, .stiffness = 5};
inline constexpr SingleRule steps{.bins = 0, .blur = 0, .backOff = 2, .centre = 0, .stiffness = 10};
inline constexpr double trendCentre = 0.8;
inline constexpr double trendStiffness = 0.75;

/// How the joint terms of one order are sought.
struct OrderRule {
    int bins;
    /// How many terms of the order below are extended, and by how many of the best predictors besides their own.
    std::size_t parents;
    std::size_t partners;
    /// Of the `pairs` parameter.
    double keptShare;
    double leastAgreement;
};
/// Only so many of the best predictors enter joint terms.
inline constexpr std::size_t mostPartners = 40;
/// For pairs, triples and quadruples.
inline constexpr OrderRule orders[] = {
    {16, mostPartners, mostPartners, 1, 1.2}, {10, 20, 16, 0.4, 2}, {7, 20, 16, 0.4, 2}};
inline constexpr std::size_t rowsPerJointTerm = 6;
inline constexpr float jointBackOff = 6;
/// A joint term expects its two parts to overlap, so a single predictor counts for less than it would alone.
/// A joint part counts in full, or any predictor could join it and take credit for the rest of its evidence.
inline constexpr float singleLiftPower = 0.7F;

/// Of T joint terms, one with agreement z has the stiffness
/// jointStiffness × max(fewTerms, T / 3) × clamp((usualAgreement / z)², leastStiffening, mostStiffening).
inline constexpr double jointStiffness = 0.35;
inline constexpr double fewTerms = 8;
inline constexpr double usualAgreement = 3;
inline constexpr double leastStiffening = 0.05;
inline constexpr double mostStiffening = 2;
/// The agreement that a joint term must pass to gain any weight.
inline constexpr double lasso = 1.2;

/// Joint terms are chosen and weighted on the same rows, so part of their gain is chance. The model keeps the share
/// leastTrust + trustPerGain × r × max(g2, g - chanceGain) of what they changed, where g2 is the share of the loss that
/// pairs removed, and g that of all orders. On a long table it keeps at least 1 - terms / gain in nats.
inline constexpr double leastTrust = 0.15;
inline constexpr double trustPerGain = 4;
inline constexpr double chanceGain = 0.25;
/// Chance gives as many pairs a low agreement as a high one. So with S+ and S- the sums of (|z| - lasso)² on the two
/// sides, r = 1 - mirrorCost × S- / S+. It rises to 1 as the best z of any order goes from `clear` to `sure`.
inline constexpr double mirrorCost = 3;
inline constexpr double clearAgreement = 5.5;
inline constexpr double sureAgreement = 7.5;

// The search stays within these however many rows, predictors, labels and classes there are.
inline constexpr std::size_t mostCountedCells = 40'000'000;
inline constexpr std::size_t mostCutRows = 50'000;
inline constexpr std::size_t leastProbes = 3000;
inline constexpr std::size_t probesTimesClasses = 130'000;
inline constexpr std::size_t mostRefinedPredictors = 100;
inline constexpr std::size_t mostSingleSlots = 65'535;
inline constexpr std::size_t mostJointSlots = 64;
inline constexpr std::size_t mostTableSize = 200'000;

} // namespace thymus::interaction
