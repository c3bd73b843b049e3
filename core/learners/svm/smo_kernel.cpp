#include "core/learners/svm/smo_kernel.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/svm/smo_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using SmoLanes = hn::CappedTag<double, 8>;
using SmoVector = hn::Vec<SmoLanes>;
constexpr double infinity = std::numeric_limits<double>::infinity();

HWY_INLINE SmoVector widened(const float* values)
{
    return hn::PromoteTo(SmoLanes(), hn::LoadU(hn::Rebind<float, SmoLanes>(), values));
}

/// The first place with the largest of `valuesAt(place)`.
template <class Values>
HWY_INLINE SmoChoice firstLargest(std::size_t count, Values valuesAt)
{
    const SmoLanes d;
    auto best = hn::Set(d, -infinity);
    auto bestPlaces = hn::Zero(d);
    auto places = hn::Iota(d, 0);
    for (std::size_t at = 0; at < count; at += hn::Lanes(d)) {
        const SmoVector values = valuesAt(at);
        bestPlaces = hn::IfThenElse(hn::Gt(values, best), places, bestPlaces);
        best = hn::Max(best, values);
        places = hn::Add(places, hn::Set(d, static_cast<double>(hn::Lanes(d))));
    }
    const auto top = hn::MaxOfLanes(d, best);
    const auto first = hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(best, top), bestPlaces, hn::Set(d, infinity)));
    return {static_cast<std::size_t>(hn::GetLane(first)), hn::GetLane(top)};
}

SmoChoice stepAndChooseRisingLanes(const SmoArrays& arrays, double step, const float* rising, const float* falling)
{
    const SmoLanes d;
    return firstLargest(arrays.count, [=](std::size_t at) HWY_ATTR {
        const auto slopes = hn::NegMulAdd(hn::Set(d, step), hn::Sub(widened(rising + at), widened(falling + at)),
                                          hn::LoadU(d, arrays.slopes + at));
        hn::StoreU(slopes, d, arrays.slopes + at);
        return hn::Add(slopes, widened(arrays.canRise + at));
    });
}

SmoChoice chooseFallingLanes(const SmoArrays& arrays, double top, const float* kernel, double diagonal)
{
    const SmoLanes d;
    auto widest = hn::Set(d, -infinity);
    const SmoChoice choice = firstLargest(arrays.count, [=, &widest](std::size_t at) HWY_ATTR {
        const auto gaps =
            hn::Add(hn::Sub(hn::Set(d, top), hn::LoadU(d, arrays.slopes + at)), widened(arrays.canFall + at));
        widest = hn::Max(widest, gaps);
        const auto useful = hn::Max(gaps, hn::Zero(d));
        return hn::Div(hn::Mul(useful, useful),
                       hn::Max(hn::Sub(hn::Set(d, diagonal), widened(kernel + at)), hn::Set(d, leastCurvature)));
    });
    return {choice.row, hn::GetLane(hn::MaxOfLanes(d, widest))};
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(stepAndChooseRisingLanes);
HWY_EXPORT(chooseFallingLanes);

SmoChoice stepAndChooseRising(const SmoArrays& arrays, double step, const float* rising, const float* falling)
{
    return HWY_DYNAMIC_DISPATCH(stepAndChooseRisingLanes)(arrays, step, rising, falling);
}

SmoChoice chooseFalling(const SmoArrays& arrays, double top, const float* kernel, double diagonal)
{
    return HWY_DYNAMIC_DISPATCH(chooseFallingLanes)(arrays, top, kernel, diagonal);
}

} // namespace thymus
#endif
