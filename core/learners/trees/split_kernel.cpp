#include "core/learners/trees/split_kernel.h"

#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/trees/split_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

ScoredSplit scoreSplitLanes(const SplitList& splits, float* firstWeights)
{
    const float* first = splits.first;
    const float* totals = splits.classTotals.data();
    const std::size_t classes = splits.classTotals.size();
    const hn::CappedTag<float, 16> d;
    const auto one = hn::Set(d, 1);
    // Keeps 0 out of the divisions and the logarithms.
    const auto tiny = hn::Set(d, 1e-15F);
    const auto none = hn::Set(d, std::numeric_limits<float>::infinity());
    auto least = none;
    HWY_ALIGN float bits[splitRowLength];
    for (std::size_t split = 0; split < splits.count; split += hn::Lanes(d)) {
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
        const auto allowed =
            hn::And(hn::Ge(firstSum, hn::Set(d, splits.lightest)), hn::Le(firstSum, hn::Set(d, splits.heaviest)));
        const auto scored = hn::IfThenElse(hn::And(allowed, hn::FirstN(d, splits.count - split)),
                                           hn::Mul(sum, hn::Set(d, -std::numbers::log2e_v<float>)), none);
        hn::Store(scored, d, bits + split);
        least = hn::Min(least, scored);
    }
    least = hn::MinOfLanes(d, least);
    for (std::size_t split = 0; split < splits.count; split += hn::Lanes(d)) {
        if (const auto lane = hn::FindFirstTrue(d, hn::Eq(hn::Load(d, bits + split), least)); lane >= 0)
            return {split + static_cast<std::size_t>(lane), hn::GetLane(least)};
    }
    return {0, hn::GetLane(none)};
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(scoreSplitLanes);

ScoredSplit scoreSplits(const SplitList& splits, float* firstWeights)
{
    return HWY_DYNAMIC_DISPATCH(scoreSplitLanes)(splits, firstWeights);
}

} // namespace thymus
#endif
