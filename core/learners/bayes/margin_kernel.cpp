#include "core/learners/bayes/margin_kernel.h"

#include <algorithm>
#include <vector>

// Arrays of vectors need a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/bayes/margin_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, tileRows> df;
constexpr hn::CappedTag<std::int32_t, tileRows> di;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;
constexpr std::size_t lanes = hn::MaxLanes(df);
/// Two vectors of rows by five antibodies keep their sums in AVX2's 16 registers.
constexpr std::size_t strips = lanes < tileRows ? 2 : 1;
constexpr std::size_t groupSize = 5;
/// Exponentials are taken of no more than this.
constexpr float widestMargin = 60;

HWY_INLINE Ints lowHalves(Ints pairs)
{
    return hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs));
}

/// sum + low(a) low(b) + high(a) high(b)
HWY_INLINE Ints addPairProducts(Ints a, Ints b, Ints sum)
{
#if HWY_TARGET == HWY_SCALAR
    return sum + lowHalves(a) * lowHalves(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#else
    const hn::Repartition<std::int16_t, decltype(di)> halves;
    Ints second = hn::Zero(di);
    const Ints first =
        hn::ReorderWidenMulAccumulate(di, hn::BitCast(halves, a), hn::BitCast(halves, b), hn::Zero(di), second);
    sum += hn::RearrangeToOddPlusEven(first, second);
#if HWY_ARCH_X86 && HWY_COMPILER_GCC && HWY_TARGET != HWY_EMU128
    // GCC 12 otherwise keeps each sum twice, under two vector types, and runs out of registers.
    asm("" : "+v"(sum.raw));
#endif
    return sum;
#endif
}

/// e^x to a relative 1e-5, as 2^n times a quartic: half the work of the library's exact one.
HWY_INLINE Floats boundedExp(Floats x)
{
    const Floats bounded = hn::Min(hn::Max(x, hn::Set(df, -widestMargin)), hn::Set(df, widestMargin));
    const Floats log2e = hn::Set(df, 1.44269504F);
    // Adding 1.5 × 2^23 leaves the nearest whole number in the low bits.
    const Floats rounder = hn::Set(df, 12582912.0F);
    const Floats whole = hn::MulAdd(bounded, log2e, rounder);
    const Floats f = hn::MulAdd(bounded, log2e, rounder - whole);
    Floats power = hn::MulAdd(f, hn::Set(df, 0.00958285F), hn::Set(df, 0.05590643F));
    power = hn::MulAdd(f, power, hn::Set(df, 0.24024099F));
    power = hn::MulAdd(f, power, hn::Set(df, 0.69312419F));
    power = hn::MulAdd(f, power, hn::Set(df, 1.0F));
    return hn::BitCast(df, hn::BitCast(di, power) + hn::ShiftLeft<23>(hn::BitCast(di, whole)));
}

HWY_INLINE float laneSum(Floats values)
{
    return hn::GetLane(hn::SumOfLanes(df, values));
}

/// Calls `use(member, strip, margin)` with one rival's total margin under each weight vector of a group.
template <std::size_t Members, class Use>
HWY_INLINE void visitMargins(const MarginTiles& tiles, std::size_t row, std::size_t rival, const PackedWeights* group,
                             const Use& use)
{
    const std::size_t tile = row / tileRows;
    const std::size_t within = rival * tileRows + row % tileRows;
    const std::int32_t* cells = tiles.margins + tile * tiles.tileStride + within;
    const std::size_t ahead = tile + 1 < tiles.tiles ? tiles.tileStride : 0;
    Ints sums[Members][strips];
#pragma GCC unroll 16
    for (std::size_t index = 0; index < Members * strips; ++index)
        sums[index / strips][index % strips] = hn::Zero(di);
    for (std::size_t pair = 0; pair < tiles.pairs; ++pair, cells += tiles.rivals * tileRows) {
        hwy::Prefetch(cells + ahead);
#pragma GCC unroll 8
        for (std::size_t member = 0; member < Members; ++member) {
            const Ints weights = hn::Set(di, group[member].pairs[pair]);
            for (std::size_t strip = 0; strip < strips; ++strip)
                sums[member][strip] =
                    addPairProducts(hn::LoadU(di, cells + strip * lanes), weights, sums[member][strip]);
        }
    }
    const float* offsets = tiles.offsets + tile * tiles.rivals * tileRows + within;
#pragma GCC unroll 8
    for (std::size_t member = 0; member < Members; ++member) {
#pragma GCC unroll 2
        for (std::size_t strip = 0; strip < strips; ++strip)
            use(member, strip,
                hn::MulAdd(hn::ConvertTo(df, sums[member][strip]), hn::Set(df, group[member].step),
                           hn::LoadU(df, offsets + strip * lanes)));
    }
}

template <bool Likelihood, std::size_t Members>
HWY_NOINLINE void scoreGroup(const MarginTiles& tiles, std::size_t row, const PackedWeights* group, float* laneTotals)
{
    Floats worst[Members][strips];
    Floats odds[Members][strips];
    for (std::size_t index = 0; index < Members * strips; ++index) {
        worst[index / strips][index % strips] = hn::Set(df, -1);
        odds[index / strips][index % strips] = hn::Set(df, 1);
    }
    for (std::size_t rival = 0; rival < tiles.rivals; ++rival) {
        visitMargins<Members>(tiles, row, rival, group,
                              [&](std::size_t member, std::size_t strip, Floats margin) HWY_ATTR {
                                  worst[member][strip] = hn::Max(worst[member][strip], margin);
                                  if constexpr (Likelihood)
                                      odds[member][strip] += boundedExp(margin);
                              });
    }
    for (std::size_t member = 0; member < Members; ++member) {
        Floats total = hn::LoadU(df, laneTotals + member * lanes);
        for (std::size_t strip = 0; strip < strips; ++strip) {
            const Floats weight = hn::LoadU(df, tiles.rowWeights + row + strip * lanes);
            if constexpr (Likelihood) {
                const Floats cutOff = hn::ZeroIfNegative(worst[member][strip] - hn::Set(df, widestMargin));
                total = hn::NegMulAdd(weight, hn::Log(df, odds[member][strip]) + cutOff, total);
            } else {
                total += hn::IfThenElseZero(worst[member][strip] < hn::Zero(df), weight);
            }
        }
        hn::StoreU(total, df, laneTotals + member * lanes);
    }
}

template <bool Likelihood>
void scorePopulation(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    std::vector<float> laneTotals(population.size() * lanes);
    for (std::size_t row = 0; row < tiles.tiles * tileRows; row += strips * lanes) {
        std::size_t first = 0;
        for (; first + groupSize <= population.size(); first += groupSize)
            scoreGroup<Likelihood, groupSize>(tiles, row, &population[first], &laneTotals[first * lanes]);
        for (; first + 2 <= population.size(); first += 2)
            scoreGroup<Likelihood, 2>(tiles, row, &population[first], &laneTotals[first * lanes]);
        if (first < population.size())
            scoreGroup<Likelihood, 1>(tiles, row, &population[first], &laneTotals[first * lanes]);
    }
    for (std::size_t member = 0; member < population.size(); ++member)
        totals[member] = laneSum(hn::LoadU(df, &laneTotals[member * lanes]));
}

/// Turns one vector of rows' margins into residuals in place, and returns the rows' weighted losses.
HWY_INLINE Floats marginsToResiduals(float* margins, std::size_t rivals, Floats weight)
{
    Floats top = hn::Zero(df);
    for (std::size_t rival = 0; rival < rivals; ++rival)
        top = hn::Max(top, hn::LoadU(df, margins + rival * tileRows));
    Floats sum = hn::Exp(df, hn::Neg(top));
    for (std::size_t rival = 0; rival < rivals; ++rival) {
        // The floor keeps later products out of the slow subnormal range.
        const Floats share = hn::Exp(df, hn::Max(hn::LoadU(df, margins + rival * tileRows) - top, hn::Set(df, -40)));
        hn::StoreU(share, df, margins + rival * tileRows);
        sum += share;
    }
    const Floats scale = weight / sum;
    for (std::size_t rival = 0; rival < rivals; ++rival)
        hn::StoreU(hn::LoadU(df, margins + rival * tileRows) * scale, df, margins + rival * tileRows);
    return weight * (top + hn::Log(df, sum));
}

} // namespace

float storeMarginsImpl(const float* evidence, std::size_t classStride, const std::int32_t* labels, std::size_t rivals,
                       bool oddTerm, std::int32_t* margins)
{
    const Floats limit = hn::Set(df, 32767);
    Floats largest = hn::Zero(df);
    for (std::size_t row = 0; row < tileRows; row += lanes) {
        const Floats label = hn::ConvertTo(df, hn::LoadU(di, labels + row));
        const auto evidenceFor = [&](std::size_t c)
                                     HWY_ATTR { return hn::LoadU(df, evidence + c * classStride + row); };
        Floats own = evidenceFor(0);
        for (std::size_t c = 1; c <= rivals; ++c)
            own = hn::IfThenElse(label == hn::Set(df, static_cast<float>(c)), evidenceFor(c), own);
        for (std::size_t rival = 0; rival < rivals; ++rival) {
            const auto before = hn::Set(df, static_cast<float>(rival)) < label;
            const Floats margin = hn::IfThenElse(before, evidenceFor(rival), evidenceFor(rival + 1)) - own;
            const Floats steps = hn::Min(hn::Max(margin * hn::Set(df, 1 / marginStep), hn::Neg(limit)), limit);
            largest = hn::Max(largest, hn::Abs(steps));
            std::int32_t* cells = margins + rival * tileRows + row;
            const Ints whole = hn::NearestInt(steps);
            hn::StoreU(oddTerm ? hn::LoadU(di, cells) | hn::ShiftLeft<16>(whole) : whole & hn::Set(di, 0xFFFF), di,
                       cells);
        }
    }
    return hn::GetLane(hn::MaxOfLanes(df, largest));
}

void countCorrectImpl(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    scorePopulation<false>(tiles, population, totals);
}

void sumLogLikelihoodsImpl(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    scorePopulation<true>(tiles, population, totals);
}

void rivalOddsImpl(const MarginTiles& tiles, const PackedWeights& weights, float* odds)
{
    for (std::size_t row = 0; row < tiles.tiles * tileRows; row += strips * lanes) {
        for (std::size_t rival = 0; rival < tiles.rivals; ++rival) {
            float* out = odds + (row / tileRows * tiles.rivals + rival) * tileRows + row % tileRows;
            visitMargins<1>(tiles, row, rival, &weights, [&](std::size_t, std::size_t strip, Floats margin) HWY_ATTR {
                hn::StoreU(boundedExp(margin), df, out + strip * lanes);
            });
        }
    }
}

double lossWithGradientImpl(const MarginTiles& tiles, const float* weights, float* residuals, double* gradient)
{
    const std::size_t width = tiles.rivals * tileRows;
    std::vector<float> laneGradient(2 * tiles.pairs * lanes);
    double loss = 0;
    for (std::size_t tile = 0; tile < tiles.tiles; ++tile, residuals += width) {
        const std::int32_t* margins = tiles.margins + tile * tiles.tileStride;
        std::copy_n(tiles.offsets + tile * width, width, residuals);
        for (std::size_t pair = 0; pair < tiles.pairs; ++pair) {
            const Floats even = hn::Set(df, weights[2 * pair] * marginStep);
            const Floats odd = hn::Set(df, weights[2 * pair + 1] * marginStep);
            for (std::size_t cell = 0; cell < width; cell += lanes) {
                const Ints both = hn::LoadU(di, margins + pair * width + cell);
                const Floats sum = hn::MulAdd(hn::ConvertTo(df, lowHalves(both)), even,
                                              hn::ConvertTo(df, hn::ShiftRight<16>(both)) * odd);
                hn::StoreU(sum + hn::LoadU(df, residuals + cell), df, residuals + cell);
            }
        }
        for (std::size_t row = 0; row < tileRows; row += lanes)
            loss += laneSum(marginsToResiduals(residuals + row, tiles.rivals,
                                               hn::LoadU(df, tiles.rowWeights + tile * tileRows + row)));
        // The next tile comes from memory while this one is read again from the cache.
        const std::int32_t* next = tile + 1 < tiles.tiles ? margins + tiles.tileStride : margins;
        for (std::size_t pair = 0; pair < tiles.pairs; ++pair) {
            float* sums = &laneGradient[2 * pair * lanes];
            Floats even = hn::LoadU(df, sums);
            Floats odd = hn::LoadU(df, sums + lanes);
            for (std::size_t cell = 0; cell < width; cell += lanes) {
                hwy::Prefetch(next + pair * width + cell);
                const Ints both = hn::LoadU(di, margins + pair * width + cell);
                const Floats residual = hn::LoadU(df, residuals + cell);
                even += hn::ConvertTo(df, lowHalves(both)) * residual;
                odd += hn::ConvertTo(df, hn::ShiftRight<16>(both)) * residual;
            }
            hn::StoreU(even, df, sums);
            hn::StoreU(odd, df, sums + lanes);
        }
    }
    for (std::size_t term = 0; term < 2 * tiles.pairs; ++term)
        gradient[term] += marginStep * laneSum(hn::LoadU(df, &laneGradient[term * lanes]));
    return loss;
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(storeMarginsImpl);
HWY_EXPORT(countCorrectImpl);
HWY_EXPORT(sumLogLikelihoodsImpl);
HWY_EXPORT(rivalOddsImpl);
HWY_EXPORT(lossWithGradientImpl);

float storeMargins(const float* evidence, std::size_t classStride, const std::int32_t* labels, std::size_t rivals,
                   bool oddTerm, std::int32_t* margins)
{
    return HWY_DYNAMIC_DISPATCH(storeMarginsImpl)(evidence, classStride, labels, rivals, oddTerm, margins);
}

void countCorrect(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    HWY_DYNAMIC_DISPATCH(countCorrectImpl)(tiles, population, totals);
}

void sumLogLikelihoods(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    HWY_DYNAMIC_DISPATCH(sumLogLikelihoodsImpl)(tiles, population, totals);
}

void rivalOdds(const MarginTiles& tiles, const PackedWeights& weights, float* odds)
{
    HWY_DYNAMIC_DISPATCH(rivalOddsImpl)(tiles, weights, odds);
}

double lossWithGradient(const MarginTiles& tiles, const float* weights, float* residuals, double* gradient)
{
    return HWY_DYNAMIC_DISPATCH(lossWithGradientImpl)(tiles, weights, residuals, gradient);
}

} // namespace thymus
#endif
