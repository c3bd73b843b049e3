#include "core/learners/trees/split_kernel.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>

// Arrays of vectors need a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/trees/split_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

constexpr std::size_t lanes = hn::MaxLanes(df);

/// What one vector of splits sends to the first side, for four classes from `first` on.
HWY_INLINE void loadFirstSides(const SplitList& splits, std::size_t split, std::size_t first, Ints (&four)[4])
{
    hn::LoadInterleaved4(di, splits.first[first / 4 * splitRowLength + split].data(), four[0], four[1], four[2],
                         four[3]);
}

/// weight × ln(weight / the side's weight). This logarithm is finite at 0.
HWY_INLINE Floats natsOf(Ints whole, Floats perSide)
{
    const Floats weight = hn::ConvertTo(df, whole);
    return weight * logarithm<false>(weight * perSide);
}

} // namespace

std::size_t takeFlagsImpl(std::uint8_t* flags, std::size_t count, std::int32_t* places)
{
    const hn::Rebind<std::uint8_t, decltype(di)> bytes;
    std::size_t found = 0;
    Ints next = hn::Iota(di, 0);
    for (std::size_t first = 0; first < count; first += lanes, next += hn::Set(di, lanes)) {
        const auto isSet = hn::PromoteTo(di, hn::LoadU(bytes, flags + first)) > hn::Zero(di);
        hn::StoreU(hn::Zero(bytes), bytes, flags + first);
        // Not CompressStore, which some processors take a hundred cycles for.
        hn::StoreU(hn::Compress(next, isSet), di, places + found);
        found += hn::CountTrue(di, isSet);
    }
    return found;
}

void takeRunningSumsImpl(ClassQuad* histogram, std::span<const std::int32_t> bins, ClassQuad* sums)
{
    const hn::CappedTag<std::int32_t, 4> quad;
    for (std::size_t c = 0; c < 4; c += hn::MaxLanes(quad)) {
        auto sum = hn::Zero(quad);
        for (std::size_t index = 0; index < bins.size(); ++index) {
            std::int32_t* weights = &histogram[bins[index]][c];
            sum += hn::LoadU(quad, weights);
            hn::StoreU(hn::Zero(quad), quad, weights);
            hn::StoreU(sum, quad, &sums[index][c]);
        }
    }
}

HWY_FLATTEN ScoredSplit scoreSplitsImpl(const SplitList& splits)
{
    const Ints total = hn::Set(di, std::accumulate(splits.classTotals.begin(), splits.classTotals.end(), 0));
    const Ints tooLight = hn::Set(di, std::max(splits.leastSide, 1) - 1);
    Floats most = hn::Set(df, -std::numeric_limits<float>::infinity());
    Ints best = hn::Zero(di);
    Ints index = hn::Iota(di, 0);
    for (std::size_t split = 0; split < splits.count; split += lanes, index += hn::Set(di, lanes)) {
        // The last four classes, which are often all, stay in registers between the two sums.
        const std::size_t classes = splits.classTotals.size();
        Ints side = hn::Zero(di);
        Ints four[4] = {side, side, side, side};
        for (std::size_t first = 0; first < classes; first += 4) {
            loadFirstSides(splits, split, first, four);
            side += (four[0] + four[1]) + (four[2] + four[3]);
        }
        const Floats perFirst = hn::Set(df, 1) / hn::ConvertTo(df, side);
        const Floats perSecond = hn::Set(df, 1) / hn::ConvertTo(df, total - side);
        Floats nats = hn::Zero(df);
        for (std::size_t first = (classes - 1) / 4 * 4;; first -= 4) {
#pragma GCC unroll 4
            for (std::size_t c = 0; c < 4; ++c) {
                if (first + c < classes)
                    nats += natsOf(four[c], perFirst) +
                            natsOf(hn::Set(di, splits.classTotals[first + c]) - four[c], perSecond);
            }
            if (first == 0)
                break;
            loadFirstSides(splits, split, first - 4, four);
        }
        const auto allowed = hn::And(hn::Min(side, total - side) > tooLight,
                                     index < hn::Set(di, static_cast<std::int32_t>(splits.count)));
        const auto better = hn::And(hn::RebindMask(df, allowed), nats > most);
        most = hn::IfThenElse(better, nats, most);
        best = hn::IfThenElse(hn::RebindMask(di, better), index, best);
    }
    const Floats top = hn::MaxOfLanes(df, most);
    best = hn::MinOfLanes(di, hn::IfThenElse(hn::RebindMask(di, most == top), best, hn::Set(di, splitRowLength)));
    return {static_cast<std::size_t>(hn::GetLane(best)), hn::GetLane(top) * -std::numbers::log2e_v<float>};
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(takeFlagsImpl);
HWY_EXPORT(takeRunningSumsImpl);
HWY_EXPORT(scoreSplitsImpl);

std::size_t takeFlags(std::uint8_t* flags, std::size_t count, std::int32_t* places)
{
    return HWY_DYNAMIC_DISPATCH(takeFlagsImpl)(flags, count, places);
}

void takeRunningSums(ClassQuad* histogram, std::span<const std::int32_t> bins, ClassQuad* sums)
{
    HWY_DYNAMIC_DISPATCH(takeRunningSumsImpl)(histogram, bins, sums);
}

ScoredSplit scoreSplits(const SplitList& splits)
{
    return HWY_DYNAMIC_DISPATCH(scoreSplitsImpl)(splits);
}

} // namespace thymus
#endif
