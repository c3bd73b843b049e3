#include "core/relevance/distance_kernel.h"

#include <array>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/relevance/distance_kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thymus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void cappedManhattanLanes(const float* probes, const float* tiles, std::size_t tileCount, std::size_t columns,
                          std::size_t unitColumns, float* distances)
{
    static_assert(distanceProbes == 4);
    const hn::CappedTag<float, distanceTileRows> d;
    const auto one = hn::Set(d, 1);
    const std::size_t rows = tileCount * distanceTileRows;
    std::array<float, distanceProbes> probeSums{};
    for (std::size_t probe = 0; probe < distanceProbes; ++probe)
        probeSums[probe] = std::accumulate(probes + probe * columns, probes + probe * columns + unitColumns, 0.0F);
    for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
        const float* cells = tiles + (row - row % distanceTileRows) * columns + row % distanceTileRows;
        auto sum0 = hn::Zero(d);
        auto sum1 = sum0;
        auto sum2 = sum0;
        auto sum3 = sum0;
        // |a - b| = 2 max(a, b) - a - b.
        auto own = sum0;
        for (std::size_t column = 0; column < unitColumns; ++column) {
            const auto values = hn::LoadU(d, cells + column * distanceTileRows);
            const auto greater = [&](std::size_t probe)
                                     HWY_ATTR { return hn::Max(values, hn::Set(d, probes[probe * columns + column])); };
            own = hn::Add(own, values);
            sum0 = hn::Add(sum0, greater(0));
            sum1 = hn::Add(sum1, greater(1));
            sum2 = hn::Add(sum2, greater(2));
            sum3 = hn::Add(sum3, greater(3));
        }
        const auto two = hn::Set(d, 2);
        sum0 = hn::MulSub(sum0, two, hn::Add(own, hn::Set(d, probeSums[0])));
        sum1 = hn::MulSub(sum1, two, hn::Add(own, hn::Set(d, probeSums[1])));
        sum2 = hn::MulSub(sum2, two, hn::Add(own, hn::Set(d, probeSums[2])));
        sum3 = hn::MulSub(sum3, two, hn::Add(own, hn::Set(d, probeSums[3])));
        for (std::size_t column = unitColumns; column < columns; ++column) {
            const auto values = hn::LoadU(d, cells + column * distanceTileRows);
            const auto gap = [&](std::size_t probe) HWY_ATTR {
                return hn::Min(hn::AbsDiff(values, hn::Set(d, probes[probe * columns + column])), one);
            };
            sum0 = hn::Add(sum0, gap(0));
            sum1 = hn::Add(sum1, gap(1));
            sum2 = hn::Add(sum2, gap(2));
            sum3 = hn::Add(sum3, gap(3));
        }
        hn::StoreU(sum0, d, distances + row);
        hn::StoreU(sum1, d, distances + rows + row);
        hn::StoreU(sum2, d, distances + 2 * rows + row);
        hn::StoreU(sum3, d, distances + 3 * rows + row);
    }
}

std::size_t nextDistanceBelowLanes(const float* distances, std::size_t count, std::size_t place, float bound)
{
    const hn::ScalableTag<float> d;
    for (; place + hn::Lanes(d) <= count; place += hn::Lanes(d)) {
        const auto lane = hn::FindFirstTrue(d, hn::Lt(hn::LoadU(d, distances + place), hn::Set(d, bound)));
        if (lane >= 0)
            return place + static_cast<std::size_t>(lane);
    }
    while (place < count && distances[place] >= bound)
        ++place;
    return place;
}

} // namespace thymus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thymus {

HWY_EXPORT(cappedManhattanLanes);
HWY_EXPORT(nextDistanceBelowLanes);

std::size_t nextDistanceBelow(std::span<const float> distances, std::size_t start, float bound)
{
    return HWY_DYNAMIC_DISPATCH(nextDistanceBelowLanes)(distances.data(), distances.size(), start, bound);
}

void cappedManhattanDistances(const float* probes, const float* tiles, std::size_t tileCount, std::size_t columns,
                              std::size_t unitColumns, float* distances)
{
    HWY_DYNAMIC_DISPATCH(cappedManhattanLanes)(probes, tiles, tileCount, columns, unitColumns, distances);
}

} // namespace thymus
#endif
