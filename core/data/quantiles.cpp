#include "core/data/quantiles.h"

#include "core/data/sorted_rows.h"

#include <algorithm>

namespace thymus {

std::optional<Bounds> FiveNumbers::fences(double distance) const
{
    constexpr double largest = std::numeric_limits<double>::max();
    if (lowerQuartile == upperQuartile)
        return std::nullopt;
    const double reach = distance * std::min(interquartileRange(), largest);
    return Bounds{std::max(-largest, lowerQuartile - reach), std::min(largest, upperQuartile + reach)};
}

std::optional<FiveNumbers> fiveNumbersOf(const DataView& rows, std::size_t predictor)
{
    const SortedRows sorted(rows, predictor);
    if (sorted.size() == 0)
        return std::nullopt;
    // Each value stands at the middle of its weight.
    const std::span<const double> weights = rows.weights();
    std::vector<double> places(sorted.size());
    for (std::size_t rank = 1; rank < places.size(); ++rank)
        places[rank] = places[rank - 1] + (weights[sorted.row(rank - 1)] + weights[sorted.row(rank)]) / 2;
    const auto quantile = [&](double share) {
        const double place = share * places.back();
        const auto above = static_cast<std::size_t>(std::ranges::upper_bound(places, place) - places.begin());
        if (above == places.size())
            return sorted.value(above - 1);
        return std::lerp(sorted.value(above - 1), sorted.value(above),
                         (place - places[above - 1]) / (places[above] - places[above - 1]));
    };
    return FiveNumbers{sorted.value(0), quantile(0.25), quantile(0.5), quantile(0.75), quantile(1)};
}

} // namespace thymus
