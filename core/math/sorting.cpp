#include "core/math/sorting.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace thymus {
namespace {

constexpr std::uint64_t signBit = std::uint64_t{1} << 63;

/// An integer that sorts as the number does.
std::uint64_t orderedBits(double value)
{
    const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
    return (bits & signBit) != 0 ? ~bits : bits | signBit;
}

double fromOrderedBits(std::uint64_t bits)
{
    return std::bit_cast<double>((bits & signBit) != 0 ? bits & ~signBit : ~bits);
}

const hwy::Sorter& threadSorter()
{
    thread_local const hwy::Sorter sorter;
    return sorter;
}

void sortWideKeys(std::span<hwy::uint128_t> keys)
{
    // Highway aborts on such keys if the processor has no vector instructions.
    if ((hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0)
        threadSorter()(keys.data(), keys.size(), hwy::SortAscending());
    else
        std::ranges::sort(keys, {}, [](const hwy::uint128_t& key) { return std::pair(key.hi, key.lo); });
}

} // namespace

void sortByKey(std::span<KeyedRow> items)
{
    static_assert(sizeof(KeyedRow) == sizeof(hwy::uint128_t));
    sortWideKeys({reinterpret_cast<hwy::uint128_t*>(items.data()), items.size()});
}

void sortByKey(std::span<std::uint64_t> keys)
{
    threadSorter()(keys.data(), keys.size(), hwy::SortAscending());
}

void sortByValue(std::span<WeightedValue> items)
{
    static_assert(sizeof(WeightedValue) == sizeof(hwy::uint128_t));
    for (WeightedValue& item : items)
        item.value = std::bit_cast<double>(orderedBits(item.value));
    sortWideKeys({reinterpret_cast<hwy::uint128_t*>(items.data()), items.size()});
    for (WeightedValue& item : items)
        item.value = fromOrderedBits(std::bit_cast<std::uint64_t>(item.value));
}

void sortNumbers(std::span<double> numbers)
{
    threadSorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

Buffer<std::uint32_t> risingOrder(std::span<const double> values)
{
    // A value's last bits make room for its place, since single words sort three times as fast as pairs.
    const std::uint64_t placeMask = std::bit_ceil(values.size()) - 1;
    Buffer<std::uint64_t> keys(values.size());
    std::size_t count = 0;
    for (std::size_t place = 0; place < values.size(); ++place) {
        keys[count] = (orderedBits(values[place]) & ~placeMask) | place;
        count += std::isnan(values[place]) ? 0 : 1;
    }
    sortByKey(std::span(keys).first(count));

    Buffer<std::uint32_t> order(count);
    bool inOrder = true;
    double last = -HUGE_VAL;
    for (std::size_t index = 0; index < count; ++index) {
        order[index] = static_cast<std::uint32_t>(keys[index] & placeMask);
        inOrder = inOrder && values[order[index]] >= last;
        last = values[order[index]];
    }
    // Values that differ in those bits alone.
    for (std::size_t begin = 0, end = 0; !inOrder && begin < count; begin = end) {
        while (end < count && (keys[end] ^ keys[begin]) <= placeMask)
            ++end;
        const std::span<std::uint32_t> run = std::span(order).subspan(begin, end - begin);
        const auto valueAt = [values](std::uint32_t place) { return values[place]; };
        if (!std::ranges::is_sorted(run, {}, valueAt))
            std::ranges::stable_sort(run, {}, valueAt);
    }
    return order;
}

} // namespace thymus
