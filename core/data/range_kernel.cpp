#include "core/data/range_kernel.h"

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/data/range_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

NumberRange rangeOfLanes(const double* numbers, std::size_t count)
{
    const hn::ScalableTag<double> tag;
    NumberRange range;
    auto low = hn::Set(tag, range.low);
    auto high = hn::Set(tag, range.high);
    std::size_t at = 0;
    for (; at + hn::Lanes(tag) <= count; at += hn::Lanes(tag)) {
        // What Min and Max make of NaN differs between instruction sets.
        const auto values = hn::LoadU(tag, numbers + at);
        low = hn::IfThenElse(hn::Lt(values, low), values, low);
        high = hn::IfThenElse(hn::Gt(values, high), values, high);
    }
    range = {hn::GetLane(hn::MinOfLanes(tag, low)), hn::GetLane(hn::MaxOfLanes(tag, high))};
    for (; at < count; ++at)
        range.add(numbers[at]);
    return range;
}

} // namespace
} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(rangeOfLanes);

NumberRange rangeOf(std::span<const double> numbers)
{
    return HWY_DYNAMIC_DISPATCH(rangeOfLanes)(numbers.data(), numbers.size());
}

} // namespace thymus
#endif
