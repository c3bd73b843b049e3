#include "core/learners/encoding/tile_kernel.h"

#include "core/learners/encoding/encoded_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/learners/encoding/tile_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using TileLanes = hn::CappedTag<float, partialSums>;
constexpr std::size_t tileRows = EncodedRows::tileRows;

HWY_INLINE const float* cellsOfRow(const Tiles& tiles, std::size_t row)
{
    return tiles.cells + (row - row % tileRows) * tiles.width + row % tileRows;
}

/// The squared distances from one probe to two vectors of rows.
struct TwoSums {
    hn::Vec<TileLanes> low = hn::Zero(TileLanes());
    hn::Vec<TileLanes> high = hn::Zero(TileLanes());

    HWY_INLINE TwoSums() {} // NOLINT(modernize-use-equals-default): an implicit one lacks the target's attributes

    HWY_INLINE void add(const float* cells, float probe)
    {
        const TileLanes d;
        const auto lowGap = hn::Sub(hn::LoadU(d, cells), hn::Set(d, probe));
        const auto highGap = hn::Sub(hn::LoadU(d, cells + hn::Lanes(d)), hn::Set(d, probe));
        low = hn::MulAdd(lowGap, lowGap, low);
        high = hn::MulAdd(highGap, highGap, high);
    }

    HWY_INLINE void store(float* distances) const
    {
        hn::StoreU(low, TileLanes(), distances);
        hn::StoreU(high, TileLanes(), distances + hn::Lanes(TileLanes()));
    }
};

void distancesFromOneLanes(const float* probe, const Tiles& tiles, float* distances)
{
    for (std::size_t row = 0; row < tiles.rows; row += 2 * hn::Lanes(TileLanes())) {
        const float* cells = cellsOfRow(tiles, row);
        TwoSums sums;
        for (std::size_t at = 0; at < tiles.width * tileRows; at += tileRows)
            sums.add(cells + at, probe[at]);
        sums.store(distances + row);
    }
}

void distancesFromFourLanes(const float* probes, const Tiles& tiles, float* distances)
{
    for (std::size_t row = 0; row < tiles.rows; row += 2 * hn::Lanes(TileLanes())) {
        const float* cells = cellsOfRow(tiles, row);
        TwoSums first;
        TwoSums second;
        TwoSums third;
        TwoSums fourth;
        for (std::size_t at = 0; at < tiles.width * tileRows; at += tileRows) {
            first.add(cells + at, probes[at]);
            second.add(cells + at, probes[at + 1]);
            third.add(cells + at, probes[at + 2]);
            fourth.add(cells + at, probes[at + 3]);
        }
        first.store(distances + row);
        second.store(distances + tiles.rows + row);
        third.store(distances + 2 * tiles.rows + row);
        fourth.store(distances + 3 * tiles.rows + row);
    }
}

void addRowProductLanes(const Tiles& tiles, const float* coefficients, float* scores)
{
    const TileLanes d;
    for (std::size_t row = 0; row < tiles.rows; row += 2 * hn::Lanes(d)) {
        const float* cells = cellsOfRow(tiles, row);
        auto low = hn::LoadU(d, scores + row);
        auto high = hn::LoadU(d, scores + row + hn::Lanes(d));
        for (std::size_t feature = 0; feature < tiles.width; ++feature, cells += tileRows) {
            const auto coefficient = hn::Set(d, coefficients[feature]);
            low = hn::MulAdd(hn::LoadU(d, cells), coefficient, low);
            high = hn::MulAdd(hn::LoadU(d, cells + hn::Lanes(d)), coefficient, high);
        }
        hn::StoreU(low, d, scores + row);
        hn::StoreU(high, d, scores + row + hn::Lanes(d));
    }
}

void addFeatureProductLanes(const Tiles& tiles, const float* factors, float* sums)
{
    static_assert(tileRows == 2 * partialSums);
    const TileLanes d;
    for (std::size_t feature = 0; feature < tiles.width; ++feature, sums += partialSums) {
        for (std::size_t lane = 0; lane < partialSums; lane += hn::Lanes(d)) {
            const float* cells = tiles.cells + feature * tileRows + lane;
            auto low = hn::Zero(d);
            auto high = low;
            for (std::size_t row = lane; row < tiles.rows; row += tileRows, cells += tiles.width * tileRows) {
                low = hn::MulAdd(hn::LoadU(d, cells), hn::LoadU(d, factors + row), low);
                high = hn::MulAdd(hn::LoadU(d, cells + partialSums), hn::LoadU(d, factors + row + partialSums), high);
            }
            hn::StoreU(hn::Add(hn::LoadU(d, sums + lane), hn::Add(low, high)), d, sums + lane);
        }
    }
}

void exponentialLanes(float* values, std::size_t count, float scale)
{
    const TileLanes d;
    // Smaller results would make slow subnormal numbers in later products.
    const auto least = hn::Set(d, -50);
    for (std::size_t at = 0; at < count; at += hn::Lanes(d))
        hn::StoreU(hn::Exp(d, hn::Max(hn::Mul(hn::LoadU(d, values + at), hn::Set(d, scale)), least)), d, values + at);
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(distancesFromOneLanes);
HWY_EXPORT(distancesFromFourLanes);
HWY_EXPORT(addRowProductLanes);
HWY_EXPORT(addFeatureProductLanes);
HWY_EXPORT(exponentialLanes);

void distancesFromOne(const float* probe, const Tiles& tiles, float* distances)
{
    HWY_DYNAMIC_DISPATCH(distancesFromOneLanes)(probe, tiles, distances);
}

void distancesFromFour(const float* probes, const Tiles& tiles, float* distances)
{
    HWY_DYNAMIC_DISPATCH(distancesFromFourLanes)(probes, tiles, distances);
}

void addRowProducts(const Tiles& tiles, const float* coefficients, float* scores)
{
    HWY_DYNAMIC_DISPATCH(addRowProductLanes)(tiles, coefficients, scores);
}

void addFeatureProducts(const Tiles& tiles, const float* factors, float* sums)
{
    HWY_DYNAMIC_DISPATCH(addFeatureProductLanes)(tiles, factors, sums);
}

void exponentials(float* values, std::size_t count, float scale)
{
    HWY_DYNAMIC_DISPATCH(exponentialLanes)(values, count, scale);
}

} // namespace thymus
#endif
