#pragma once

#include "core/learners/bayes/margin_kernel.h"

namespace thymus {

/// Counts are loaded four classes at a time, so this many numbers must follow the last.
inline constexpr std::size_t countsPadding = 3;

/// One table, looked up at some points. Arrays are padded to whole tiles of points.
struct JointLookup {
    std::size_t classes;
    /// Blurred counts H, as [cell][class].
    const float* counts;
    const float* prior;
    /// How many imaginary rows draw the table towards the expectation q.
    float backOff;

    std::size_t points;
    const std::int32_t* cells;
    /// What to leave out of H: each point's own weight, from its own class.
    const std::int32_t* labels;
    const float* ownWeights;
    /// q is the prior times both of these, normalised. They are [tile][class][point], or both null.
    const float* firstLifts;
    const float* secondLifts;
};

/// Writes ln(1 + H / (backOff q)) as [class][point]: that is ln(p / q), up to a constant for each point.
void jointEvidence(const JointLookup& lookup, float* evidence, std::size_t stride);
/// Writes (p / prior)^power as [tile][class][point], up to a factor for each point.
void jointLifts(const JointLookup& lookup, float power, float* lifts);

struct DotSums {
    double sum;
    double squares;
};
/// Of each point's evidence dotted with its residuals, which are laid out as the lifts are.
DotSums jointAgreement(const JointLookup& lookup, const float* residuals);

/// A number below `base` for each point.
struct Digits {
    const std::uint16_t* values;
    std::size_t base;
};
/// The number that the digits spell, the last changing fastest, for whole tiles of points from `begin` on.
void joinDigits(std::span<const Digits> digits, std::size_t begin, std::span<std::int32_t> numbers);

} // namespace thymus
