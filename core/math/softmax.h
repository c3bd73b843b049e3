#pragma once

#include <cstddef>
#include <span>

namespace thymus {

/// Turns log scores into probabilities in place, and returns the log of the sum of their exponentials.
double softmax(std::span<double> scores);

/// The first of the largest.
std::size_t argMax(std::span<const double> values);

} // namespace thymus
