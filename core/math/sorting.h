#pragma once

#include "core/base/buffer.h"

#include <cstdint>
#include <span>

namespace thymus {

/// Laid out as the vectorised sort needs: the key last, and the pair aligned.
struct alignas(16) WeightedValue {
    double weight;
    double value;
};

/// Rising; no value may be NaN. Equal values end up in an order that depends on their weights alone.
void sortByValue(std::span<WeightedValue> items);
void sortNumbers(std::span<double> numbers);

/// The places of the values that are not NaN, by rising value. Equal values keep their order.
Buffer<std::uint32_t> risingOrder(std::span<const double> values);

} // namespace thymus
