#include "core/math/sorting.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>
#include <cstdint>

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

} // namespace

void sortByValue(std::span<WeightedValue> items)
{
    static_assert(sizeof(WeightedValue) == sizeof(hwy::uint128_t));
    for (WeightedValue& item : items)
        item.value = std::bit_cast<double>(orderedBits(item.value));
    threadSorter()(reinterpret_cast<hwy::uint128_t*>(items.data()), items.size(), hwy::SortAscending());
    for (WeightedValue& item : items)
        item.value = fromOrderedBits(std::bit_cast<std::uint64_t>(item.value));
}

void sortNumbers(std::span<double> numbers)
{
    threadSorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

} // namespace thymus
