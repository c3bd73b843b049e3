#include "core/learners/bayes/margin_kernel.h"

#include <algorithm>
#include <vector>

// Arrays of vectors need a size that is known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
// It has one instruction for `addPairProducts`.
#define HWY_WANT_AVX3_DL
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/bayes/margin_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/math/lanes-inl.h"

#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace {

static_assert(tileRows == sumParts);
constexpr std::size_t lanes = hn::MaxLanes(df);
/// Two vectors of rows by five antibodies keep their sums in AVX2's 16 registers.
constexpr std::size_t strips = lanes < tileRows ? 2 : 1;
constexpr std::size_t groupSize = 5;
/// Where one vector holds a whole tile, two rivals share each load of a weight instead.
constexpr std::size_t rivalsTogether = 2 / strips;

HWY_INLINE Ints lowHalves(Ints pairs)
{
    return hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs));
}

/// sum + low(a) low(b) + high(a) high(b)
HWY_INLINE Ints addPairProducts(Ints a, Ints b, Ints sum)
{
#if HWY_TARGET == HWY_SCALAR
    return sum + lowHalves(a) * lowHalves(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#elif HWY_TARGET == HWY_AVX3_DL
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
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

/// Calls `use(member, strip, margin)` with some rivals' total margins under each weight vector of a group.
template <std::size_t Members, std::size_t Rivals, class Use>
HWY_INLINE void visitMargins(const MarginTiles& tiles, std::size_t row, std::size_t rival, const PackedWeights* group,
                             const Use& use)
{
    const std::size_t tile = row / tileRows;
    const std::size_t within = rival * tileRows + row % tileRows;
    const std::int32_t* cells = tiles.margins + tile * tiles.tileStride + within;
    const std::size_t ahead = tile + 1 < tiles.tiles ? tiles.tileStride : 0;
    constexpr std::size_t vectors = Rivals * strips;
    Ints sums[Members][vectors];
#pragma GCC unroll 16
    for (std::size_t index = 0; index < Members * vectors; ++index)
        sums[index / vectors][index % vectors] = hn::Zero(di);
    for (std::size_t pair = 0; pair < tiles.pairs; ++pair, cells += tiles.rivals * tileRows) {
        for (std::size_t index = 0; index < Rivals; ++index)
            hwy::Prefetch(cells + ahead + index * tileRows);
#pragma GCC unroll 8
        for (std::size_t member = 0; member < Members; ++member) {
            const Ints weights = hn::Set(di, group[member].pairs[pair]);
            for (std::size_t vector = 0; vector < vectors; ++vector)
                sums[member][vector] =
                    addPairProducts(hn::LoadU(di, cells + vector * lanes), weights, sums[member][vector]);
        }
    }
    const float* offsets = tiles.offsets + tile * tiles.rivals * tileRows + within;
#pragma GCC unroll 8
    for (std::size_t member = 0; member < Members; ++member) {
#pragma GCC unroll 2
        for (std::size_t vector = 0; vector < vectors; ++vector)
            use(member, vector % strips,
                hn::ConvertTo(df, sums[member][vector]) * hn::Set(df, group[member].step) +
                    hn::LoadU(df, offsets + vector * lanes));
    }
}

template <bool Likelihood, std::size_t Members>
HWY_NOINLINE HWY_FLATTEN void scoreGroup(const MarginTiles& tiles, std::size_t row, const PackedWeights* group,
                                         float* laneTotals)
{
    Floats worst[Members][strips];
    Floats odds[Members][strips];
    for (std::size_t index = 0; index < Members * strips; ++index) {
        worst[index / strips][index % strips] = hn::Set(df, -1);
        odds[index / strips][index % strips] = hn::Set(df, 1);
    }
    const auto add = [&](std::size_t member, std::size_t strip, Floats margin) HWY_ATTR {
        worst[member][strip] = hn::Max(worst[member][strip], margin);
        if constexpr (Likelihood)
            odds[member][strip] += boundedExp(margin);
    };
    std::size_t rival = 0;
    for (; rival + rivalsTogether <= tiles.rivals; rival += rivalsTogether)
        visitMargins<Members, rivalsTogether>(tiles, row, rival, group, add);
    if (rivalsTogether > 1 && rival < tiles.rivals)
        visitMargins<Members, 1>(tiles, row, rival, group, add);
    for (std::size_t member = 0; member < Members; ++member) {
        for (std::size_t strip = 0; strip < strips; ++strip) {
            float* parts = laneTotals + member * sumParts + row % tileRows + strip * lanes;
            Floats total = hn::LoadU(df, parts);
            const Floats weight = hn::LoadU(df, tiles.rowWeights + row + strip * lanes);
            if constexpr (Likelihood) {
                const Floats cutOff = hn::ZeroIfNegative(worst[member][strip] - hn::Set(df, widestExponent));
                total -= weight * (logarithm<false>(odds[member][strip]) + cutOff);
            } else {
                total += hn::IfThenElseZero(worst[member][strip] < hn::Zero(df), weight);
            }
            hn::StoreU(total, df, parts);
        }
    }
}

template <bool Likelihood>
void scorePopulation(const MarginTiles& tiles, std::span<const PackedWeights> population, float* totals)
{
    std::vector<float> laneTotals(population.size() * sumParts);
    for (std::size_t row = 0; row < tiles.tiles * tileRows; row += strips * lanes) {
        std::size_t first = 0;
        for (; first + groupSize <= population.size(); first += groupSize)
            scoreGroup<Likelihood, groupSize>(tiles, row, &population[first], &laneTotals[first * sumParts]);
        for (; first + 2 <= population.size(); first += 2)
            scoreGroup<Likelihood, 2>(tiles, row, &population[first], &laneTotals[first * sumParts]);
        if (first < population.size())
            scoreGroup<Likelihood, 1>(tiles, row, &population[first], &laneTotals[first * sumParts]);
    }
    for (std::size_t member = 0; member < population.size(); ++member)
        totals[member] = sumOfParts(&laneTotals[member * sumParts]);
}

/// Turns one vector of rows' margins into residuals in place, and returns the rows' weighted losses.
HWY_INLINE Floats marginsToResiduals(float* margins, std::size_t rivals, Floats weight)
{
    Floats top = hn::Zero(df);
    for (std::size_t rival = 0; rival < rivals; ++rival)
        top = hn::Max(top, hn::LoadU(df, margins + rival * tileRows));
    Floats sum = boundedExp(hn::Neg(top));
    for (std::size_t rival = 0; rival < rivals; ++rival) {
        // The floor keeps later products out of the slow subnormal range.
        const Floats share = boundedExp(hn::Max(hn::LoadU(df, margins + rival * tileRows) - top, hn::Set(df, -40)));
        hn::StoreU(share, df, margins + rival * tileRows);
        sum += share;
    }
    const Floats scale = weight / sum;
    for (std::size_t rival = 0; rival < rivals; ++rival)
        hn::StoreU(hn::LoadU(df, margins + rival * tileRows) * scale, df, margins + rival * tileRows);
    return weight * (top + logarithm<false>(sum));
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
            visitMargins<1, 1>(tiles, row, rival, &weights,
                               [&](std::size_t, std::size_t strip, Floats margin)
                                   HWY_ATTR { hn::StoreU(boundedExp(margin), df, out + strip * lanes); });
        }
    }
}

double lossWithGradientImpl(const MarginTiles& tiles, const float* weights, float* residuals, double* gradient)
{
    const std::size_t width = tiles.rivals * tileRows;
    std::vector<float> laneGradient(2 * tiles.pairs * sumParts);
    double loss = 0;
    for (std::size_t tile = 0; tile < tiles.tiles; ++tile, residuals += width) {
        const std::int32_t* margins = tiles.margins + tile * tiles.tileStride;
        std::copy_n(tiles.offsets + tile * width, width, residuals);
        for (std::size_t pair = 0; pair < tiles.pairs; ++pair) {
            if (weights[2 * pair] == 0 && weights[2 * pair + 1] == 0)
                continue;
            const Floats even = hn::Set(df, weights[2 * pair] * marginStep);
            const Floats odd = hn::Set(df, weights[2 * pair + 1] * marginStep);
            for (std::size_t cell = 0; cell < width; cell += lanes) {
                const Ints both = hn::LoadU(di, margins + pair * width + cell);
                const Floats sum =
                    hn::ConvertTo(df, lowHalves(both)) * even + hn::ConvertTo(df, hn::ShiftRight<16>(both)) * odd;
                hn::StoreU(sum + hn::LoadU(df, residuals + cell), df, residuals + cell);
            }
        }
        float losses[tileRows];
        for (std::size_t row = 0; row < tileRows; row += lanes) {
            const Floats weight = hn::LoadU(df, tiles.rowWeights + tile * tileRows + row);
            hn::StoreU(marginsToResiduals(residuals + row, tiles.rivals, weight), df, losses + row);
        }
        loss += sumOfParts(losses);
        // The next tile comes from memory while this one is read again from the cache.
        const std::int32_t* next = tile + 1 < tiles.tiles ? margins + tiles.tileStride : margins;
        for (std::size_t pair = 0; pair < tiles.pairs; ++pair) {
            for (std::size_t row = 0; row < tileRows; row += lanes) {
                float* sums = &laneGradient[2 * pair * sumParts + row];
                Floats even = hn::LoadU(df, sums);
                Floats odd = hn::LoadU(df, sums + sumParts);
                for (std::size_t cell = row; cell < width; cell += tileRows) {
                    hwy::Prefetch(next + pair * width + cell);
                    const Ints both = hn::LoadU(di, margins + pair * width + cell);
                    const Floats residual = hn::LoadU(df, residuals + cell);
                    even += hn::ConvertTo(df, lowHalves(both)) * residual;
                    odd += hn::ConvertTo(df, hn::ShiftRight<16>(both)) * residual;
                }
                hn::StoreU(even, df, sums);
                hn::StoreU(odd, df, sums + sumParts);
            }
        }
    }
    for (std::size_t term = 0; term < 2 * tiles.pairs; ++term)
        gradient[term] += marginStep * sumOfParts(&laneGradient[term * sumParts]);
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
