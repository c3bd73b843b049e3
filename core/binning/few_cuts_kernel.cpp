#include "core/binning/few_cuts_kernel.h"

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/binning/few_cuts_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

void binLanes(const double* values, std::size_t count, const double* cuts, std::size_t cutCount, Code missingBin,
              Code* bins)
{
    const hn::CappedTag<double, 8> tag;
    const hn::Rebind<Code, decltype(tag)> binTag;
    for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
        const auto lanes = hn::LoadU(tag, values + at);
        auto below = hn::Zero(tag);
        for (std::size_t cut = 0; cut < cutCount; ++cut)
            below = hn::Add(below, hn::IfThenElseZero(hn::Lt(hn::Set(tag, cuts[cut]), lanes), hn::Set(tag, 1)));
        below = hn::IfThenElse(hn::Eq(lanes, lanes), below, hn::Set(tag, missingBin));
        hn::StoreU(hn::DemoteTo(binTag, below), binTag, bins + at);
    }
}

} // namespace
} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(binLanes);

void binByFewCuts(std::span<const double> values, std::span<const double> cuts, Code missingBin, Code* bins)
{
    HWY_DYNAMIC_DISPATCH(binLanes)(values.data(), values.size(), cuts.data(), cuts.size(), missingBin, bins);
}

} // namespace thymus
#endif
