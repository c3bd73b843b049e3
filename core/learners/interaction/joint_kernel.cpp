#include "core/learners/interaction/joint_kernel.h"

#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/interaction/joint_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/math/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

/// Calls `use(c, count, imagined)` with each class's held-out H and backOff × q, for one vector of points.
template <class Use>
HWY_INLINE void visitClasses(const JointLookup& lookup, std::size_t point, const Use& use)
{
    const auto expected = [&](std::size_t c) HWY_ATTR {
        const Floats prior = hn::Set(df, lookup.prior[c]);
        const std::size_t at = c * lookup.liftStride + point;
        return lookup.firstLifts == nullptr
                   ? prior
                   : prior * hn::LoadU(df, lookup.firstLifts + at) * hn::LoadU(df, lookup.secondLifts + at);
    };
    Floats total = hn::Zero(df);
    for (std::size_t c = 0; c < lookup.classes; ++c)
        total += expected(c);
    const Floats scale = hn::Set(df, lookup.backOff) / total;
    // Above the rounding error that taking a row out of its count leaves behind.
    const Floats least = hn::Set(df, 1e-4F);
    const auto cells = hn::LoadU(di, lookup.cells + point);
    const auto labels = hn::LoadU(di, lookup.labels + point);
    const Floats own = hn::LoadU(df, lookup.ownWeights + point);
    for (std::size_t c = 0; c < lookup.classes; ++c) {
        const auto isOwn = hn::RebindMask(df, labels == hn::Set(di, static_cast<std::int32_t>(c)));
        const Floats count = hn::GatherIndex(df, lookup.counts + c * lookup.cellCount, cells);
        use(c, hn::Max(count - hn::IfThenElseZero(isOwn, own), hn::Zero(df)), expected(c) * scale + least);
    }
}

} // namespace

void jointEvidenceImpl(const JointLookup& lookup, float* evidence, std::size_t stride)
{
    for (std::size_t point = 0; point < lookup.points; point += hn::Lanes(df)) {
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            hn::StoreU(logarithm<true>((count + imagined) / imagined), df, evidence + c * stride + point);
        });
    }
}

void jointLiftsImpl(const JointLookup& lookup, float power, float* lifts, std::size_t stride)
{
    for (std::size_t point = 0; point < lookup.points; point += hn::Lanes(df)) {
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            // The cap keeps a product of two lifts finite whatever the rows weigh.
            const Floats log =
                hn::Min(logarithm<true>((count + imagined) * hn::Set(df, 1 / lookup.prior[c])), hn::Set(df, 40));
            hn::StoreU(boundedExp(log * hn::Set(df, power)), df, lifts + c * stride + point);
        });
    }
}

void jointAgreementImpl(const JointLookup& lookup, const float* residuals, float* agreement)
{
    for (std::size_t point = 0; point < lookup.points; point += hn::Lanes(df)) {
        Floats sum = hn::Zero(df);
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            sum += logarithm<true>((count + imagined) / imagined) *
                   hn::LoadU(df, residuals + c * lookup.liftStride + point);
        });
        hn::StoreU(sum, df, agreement + point);
    }
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(jointEvidenceImpl);
HWY_EXPORT(jointLiftsImpl);
HWY_EXPORT(jointAgreementImpl);

void jointEvidence(const JointLookup& lookup, float* evidence, std::size_t stride)
{
    HWY_DYNAMIC_DISPATCH(jointEvidenceImpl)(lookup, evidence, stride);
}

void jointLifts(const JointLookup& lookup, float power, float* lifts, std::size_t stride)
{
    HWY_DYNAMIC_DISPATCH(jointLiftsImpl)(lookup, power, lifts, stride);
}

void jointAgreement(const JointLookup& lookup, const float* residuals, float* agreement)
{
    HWY_DYNAMIC_DISPATCH(jointAgreementImpl)(lookup, residuals, agreement);
}

} // namespace thymus
#endif
