// Vector arithmetic that gives the same bits on every processor: no multiply is fused with an add, and a sum over rows
// is kept in 16 parts whatever the vector's width. Highway includes it once for each instruction set.
#if defined(THYMUS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THYMUS_LANES_INL_H
#undef THYMUS_LANES_INL_H
#else
#define THYMUS_LANES_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t sumParts = 16;
constexpr hn::CappedTag<float, sumParts> df;
constexpr hn::CappedTag<std::int32_t, sumParts> di;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;

/// Exponentials are taken of no more than this.
constexpr float widestExponent = 60;

/// c0 + x (c1 + x (c2 + ...))
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0)
        return hn::Set(df, first);
    else
        return hn::Set(df, first) + x * polynomial(x, rest...);
}

/// e^x to a relative 1e-5, as 2^n times a quartic.
HWY_INLINE Floats boundedExp(Floats x)
{
    const Floats bounded = hn::Min(hn::Max(x, hn::Set(df, -widestExponent)), hn::Set(df, widestExponent));
    const Floats doublings = bounded * hn::Set(df, 1.44269504F);
    // Adding 1.5 × 2^23 leaves the nearest whole number in the low bits.
    const Floats rounder = hn::Set(df, 12582912.0F);
    const Floats whole = doublings + rounder;
    const Floats power =
        polynomial(doublings + (rounder - whole), 1.0F, 0.69312419F, 0.24024099F, 0.05590643F, 0.00958285F);
    return hn::BitCast(df, hn::BitCast(di, power) + hn::ShiftLeft<23>(hn::BitCast(di, whole)));
}

/// ln x for a normal positive x = 2^n (1 + f), with 1 + f within a factor √2 of 1. If `Rough`, to about 1e-4.
template <bool Rough>
HWY_INLINE Floats logarithm(Floats x)
{
    const Ints rootOfHalf = hn::Set(di, 0x3F3504F3);
    const Ints bits = hn::BitCast(di, x) - rootOfHalf;
    const Floats f = hn::BitCast(df, (bits & hn::Set(di, 0x7FFFFF)) + rootOfHalf) - hn::Set(df, 1);
    const Floats ofPower = hn::ConvertTo(df, hn::ShiftRight<23>(bits)) * hn::Set(df, 0.69314718F);
    if constexpr (Rough)
        return ofPower + f * polynomial(f, 0.99997F, -0.49950F, 0.33669F, -0.27010F, 0.17162F);
    // ln(1 + f) = 2 artanh(f / (f + 2))
    const Floats z = f / (f + hn::Set(df, 2));
    return ofPower + z * polynomial(z * z, 2.0F, 2.0F / 3, 2.0F / 5, 2.0F / 7);
}

HWY_INLINE float sumOfParts(const float* parts)
{
    float quarters[4];
    for (std::size_t part = 0; part < 4; ++part)
        quarters[part] = (parts[part] + parts[part + 8]) + (parts[part + 4] + parts[part + 12]);
    return (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
