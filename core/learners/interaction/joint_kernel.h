#pragma once

#include <cstddef>
#include <cstdint>

namespace thymus {

/// One table, looked up at some points. Arrays are padded to a multiple of 16 points.
struct JointLookup {
    std::size_t classes;
    /// Blurred counts H, as [class][cell].
    const float* counts;
    std::size_t cellCount;
    const float* prior;
    /// How many imaginary rows draw the table towards the expectation q.
    float backOff;

    std::size_t points;
    const std::int32_t* cells;
    /// What to leave out of H: each point's own weight, from its own class.
    const std::int32_t* labels;
    const float* ownWeights;
    /// q is the prior times both of these, normalised. They are [class][point], or both null.
    const float* firstLifts;
    const float* secondLifts;
    std::size_t liftStride;
};

/// Writes ln(1 + H / (backOff q)) as [class][point]: that is ln(p / q), up to a constant for each point.
void jointEvidence(const JointLookup& lookup, float* evidence, std::size_t stride);
/// Writes (p / prior)^power, up to a factor for each point.
void jointLifts(const JointLookup& lookup, float power, float* lifts, std::size_t stride);
/// Writes each point's evidence dotted with its residuals, which are laid out as the lifts are.
void jointAgreement(const JointLookup& lookup, const float* residuals, float* agreement);

} // namespace thymus
