#include "core/learners/trees/split_kernel.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/trees/split_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void scoreSplitLanes(const float* first, const float* totals, std::size_t classes, std::size_t count,
                     float* firstWeights, float* bits)
{
    const hn::CappedTag<float, 16> d;
    const auto one = hn::Set(d, 1);
    // Keeps 0 out of the divisions and the logarithms.
    const auto tiny = hn::Set(d, 1e-15F);
    for (std::size_t split = 0; split < count; split += hn::Lanes(d)) {
        const auto firstOf = [&](std::size_t c) HWY_ATTR { return hn::LoadU(d, first + c * splitRowLength + split); };
        const auto secondOf = [&](std::size_t c)
                                  HWY_ATTR { return hn::ZeroIfNegative(hn::Sub(hn::Set(d, totals[c]), firstOf(c))); };
        auto firstSum = hn::Zero(d);
        auto secondSum = hn::Zero(d);
        for (std::size_t c = 0; c < classes; ++c) {
            firstSum = hn::Add(firstSum, firstOf(c));
            secondSum = hn::Add(secondSum, secondOf(c));
        }
        const auto firstScale = hn::Div(one, hn::Add(firstSum, tiny));
        const auto secondScale = hn::Div(one, hn::Add(secondSum, tiny));
        auto sum = hn::Zero(d);
        for (std::size_t c = 0; c < classes; ++c) {
            sum = hn::MulAdd(firstOf(c), hn::Log(d, hn::MulAdd(firstOf(c), firstScale, tiny)), sum);
            sum = hn::MulAdd(secondOf(c), hn::Log(d, hn::MulAdd(secondOf(c), secondScale, tiny)), sum);
        }
        hn::StoreU(firstSum, d, firstWeights + split);
        hn::StoreU(hn::Mul(sum, hn::Set(d, -std::numbers::log2e_v<float>)), d, bits + split);
    }
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(scoreSplitLanes);

void scoreSplits(const float* first, std::span<const float> classTotals, std::size_t count, float* firstWeights,
                 float* bits)
{
    HWY_DYNAMIC_DISPATCH(scoreSplitLanes)(first, classTotals.data(), classTotals.size(), count, firstWeights, bits);
}

} // namespace thymus
#endif
