#pragma once

#include "core/data/column_reading.h"

#include <optional>
#include <span>

namespace thymus {

/// Numbers such as -999 that are spelled like a code for missing and lie far from all others.
struct MissingCodes {
    std::vector<double> sure;
    /// One that is not so far off, or that most of the rows have. It may be a real value, such as a cap.
    std::optional<double> doubtful;
};

/// `range` is that of the numbers.
MissingCodes findMissingCodes(std::span<const double> numbers, const NumberRange& range);
/// For new rows. They are held against the training rows, so that no row's answer depends on the rows beside it.
std::vector<double> findMissingCodes(std::span<const double> numbers, const NumberRange& range,
                                     const NumberRange& training);

} // namespace thymus
