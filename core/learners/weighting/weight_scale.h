#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace thymus {

enum class WeightScale { MeanOne, SumOne, Raw };

/// Negative weights become 0, and if that leaves none, all become 1.
inline std::vector<double> scaledWeights(std::vector<double> weights, WeightScale scale)
{
    for (double& weight : weights)
        weight = std::max(weight, 0.0);
    if (std::ranges::all_of(weights, [](double weight) { return weight == 0; }))
        std::ranges::fill(weights, 1);
    if (scale == WeightScale::Raw)
        return weights;
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    const double wanted = scale == WeightScale::SumOne ? 1 : static_cast<double>(weights.size());
    for (double& weight : weights)
        weight = weight / sum * wanted;
    return weights;
}

} // namespace thymus
