#pragma once

#include "core/data/column_reading.h"

#include <span>

namespace thymus {

/// Of those that are not missing.
NumberRange rangeOf(std::span<const double> numbers);

} // namespace thymus
