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

/// Laid out as `WeightedValue` is.
struct alignas(16) KeyedRow {
    std::uint64_t row;
    std::uint64_t key;
};

/// Rising. Rows with equal keys rise too.
void sortByKey(std::span<KeyedRow> items);
void sortByKey(std::span<std::uint64_t> keys);

/// Rising; no value may be NaN. Equal values end up in an order that depends on their weights alone.
void sortByValue(std::span<WeightedValue> items);
void sortNumbers(std::span<double> numbers);

/// The places of the values that are not NaN, by rising value. Equal values keep their order.
Buffer<std::uint32_t> risingOrder(std::span<const double> values);

} // namespace thymus
