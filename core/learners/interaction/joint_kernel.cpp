#include "core/learners/interaction/joint_kernel.h"

#include <algorithm>

// Arrays of vectors need a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/interaction/joint_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/math/lanes-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

static_assert(tileRows == sumParts);
constexpr std::size_t lanes = hn::MaxLanes(df);

/// Where a point's first class lies in a [tile][class][point] array.
HWY_INLINE std::size_t tiledPlace(const JointLookup& lookup, std::size_t point)
{
    return point / tileRows * lookup.classes * tileRows + point % tileRows;
}

#if HWY_TARGET != HWY_SCALAR
/// Each block of four lanes gets four counts of one cell; the blocks take every fourth of `cells`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> loadBlocks(Tag tag, const float* counts, const std::int32_t* cells, std::size_t classes)
{
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, counts + static_cast<std::size_t>(cells[0]) * classes);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, loadBlocks(half, counts, cells + hn::MaxLanes(half), classes),
                           loadBlocks(half, counts, cells, classes));
    }
}
#endif

/// Four classes' counts at a vector of cells. Loading by cell and transposing is several times as fast as gathering.
HWY_INLINE void loadCounts(const float* counts, const std::int32_t* cells, std::size_t classes, Floats (&byClass)[4])
{
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t c = 0; c < 4; ++c)
        byClass[c] = hn::Set(df, counts[cells[0] * classes + c]);
#else
    const Floats byCell[4] = {loadBlocks(df, counts, cells, classes), loadBlocks(df, counts, cells + 1, classes),
                              loadBlocks(df, counts, cells + 2, classes), loadBlocks(df, counts, cells + 3, classes)};
    const Floats mixed[4] = {
        hn::InterleaveLower(df, byCell[0], byCell[2]), hn::InterleaveLower(df, byCell[1], byCell[3]),
        hn::InterleaveUpper(df, byCell[0], byCell[2]), hn::InterleaveUpper(df, byCell[1], byCell[3])};
    byClass[0] = hn::InterleaveLower(df, mixed[0], mixed[1]);
    byClass[1] = hn::InterleaveUpper(df, mixed[0], mixed[1]);
    byClass[2] = hn::InterleaveLower(df, mixed[2], mixed[3]);
    byClass[3] = hn::InterleaveUpper(df, mixed[2], mixed[3]);
#endif
}

/// Calls `use(c, count, imagined)` with each class's held-out H and backOff × q, for one vector of points.
template <class Use>
HWY_INLINE void visitClasses(const JointLookup& lookup, std::size_t point, const Use& use)
{
    const std::size_t place = tiledPlace(lookup, point);
    const auto expected = [&](std::size_t c) HWY_ATTR {
        const Floats prior = hn::Set(df, lookup.prior[c]);
        const std::size_t at = place + c * tileRows;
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
    const auto labels = hn::LoadU(di, lookup.labels + point);
    const Floats own = hn::LoadU(df, lookup.ownWeights + point);
    for (std::size_t first = 0; first < lookup.classes; first += 4) {
        Floats counts[4];
        loadCounts(lookup.counts + first, lookup.cells + point, lookup.classes, counts);
#pragma GCC unroll 4
        for (std::size_t index = 0; index < 4; ++index) {
            if (const std::size_t c = first + index; c < lookup.classes) {
                const auto isOwn = hn::RebindMask(df, labels == hn::Set(di, static_cast<std::int32_t>(c)));
                use(c, hn::Max(counts[index] - hn::IfThenElseZero(isOwn, own), hn::Zero(df)),
                    expected(c) * scale + least);
            }
        }
    }
}

} // namespace

// Each takes a copy of the lookup, which its stores cannot be thought to change.
HWY_FLATTEN void jointEvidenceImpl(JointLookup lookup, float* evidence, std::size_t stride)
{
    for (std::size_t point = 0; point < lookup.points; point += lanes) {
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            hn::StoreU(logarithm<true>((count + imagined) / imagined), df, evidence + c * stride + point);
        });
    }
}

HWY_FLATTEN void jointLiftsImpl(JointLookup lookup, float power, float* lifts)
{
    for (std::size_t point = 0; point < lookup.points; point += lanes) {
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            // The cap keeps a product of two lifts finite whatever the rows weigh.
            const Floats log =
                hn::Min(logarithm<true>((count + imagined) * hn::Set(df, 1 / lookup.prior[c])), hn::Set(df, 40));
            hn::StoreU(boundedExp(log * hn::Set(df, power)), df, lifts + tiledPlace(lookup, point) + c * tileRows);
        });
    }
}

HWY_FLATTEN DotSums jointAgreementImpl(JointLookup lookup, const float* residuals)
{
    float sums[sumParts] = {};
    float squares[sumParts] = {};
    for (std::size_t point = 0; point < lookup.points; point += lanes) {
        // The three arrays together are larger than a core's cache.
        const std::size_t ahead = tiledPlace(lookup, std::min(point + 4 * tileRows, lookup.points - 1));
        Floats dot = hn::Zero(df);
        visitClasses(lookup, point, [&](std::size_t c, Floats count, Floats imagined) HWY_ATTR {
            hwy::Prefetch(residuals + ahead + c * tileRows);
            if (lookup.firstLifts != nullptr) {
                hwy::Prefetch(lookup.firstLifts + ahead + c * tileRows);
                hwy::Prefetch(lookup.secondLifts + ahead + c * tileRows);
            }
            dot += logarithm<true>((count + imagined) / imagined) *
                   hn::LoadU(df, residuals + tiledPlace(lookup, point) + c * tileRows);
        });
        hn::StoreU(hn::LoadU(df, sums + point % sumParts) + dot, df, sums + point % sumParts);
        hn::StoreU(hn::LoadU(df, squares + point % sumParts) + dot * dot, df, squares + point % sumParts);
    }
    return {sumOfParts(sums), sumOfParts(squares)};
}

void joinDigitsImpl(std::span<const Digits> digits, std::size_t begin, std::span<std::int32_t> numbers)
{
    const hn::Rebind<std::uint16_t, decltype(di)> narrow;
    for (std::size_t point = 0; point < numbers.size(); point += lanes) {
        Ints number = hn::PromoteTo(di, hn::LoadU(narrow, digits[0].values + begin + point));
        for (const Digits& next : digits.subspan(1)) {
            number = number * hn::Set(di, static_cast<std::int32_t>(next.base)) +
                     hn::PromoteTo(di, hn::LoadU(narrow, next.values + begin + point));
        }
        hn::StoreU(number, di, &numbers[point]);
    }
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(jointEvidenceImpl);
HWY_EXPORT(jointLiftsImpl);
HWY_EXPORT(jointAgreementImpl);
HWY_EXPORT(joinDigitsImpl);

void jointEvidence(const JointLookup& lookup, float* evidence, std::size_t stride)
{
    HWY_DYNAMIC_DISPATCH(jointEvidenceImpl)(lookup, evidence, stride);
}

void jointLifts(const JointLookup& lookup, float power, float* lifts)
{
    HWY_DYNAMIC_DISPATCH(jointLiftsImpl)(lookup, power, lifts);
}

DotSums jointAgreement(const JointLookup& lookup, const float* residuals)
{
    return HWY_DYNAMIC_DISPATCH(jointAgreementImpl)(lookup, residuals);
}

void joinDigits(std::span<const Digits> digits, std::size_t begin, std::span<std::int32_t> numbers)
{
    HWY_DYNAMIC_DISPATCH(joinDigitsImpl)(digits, begin, numbers);
}

} // namespace thymus
#endif
