#include "core/text/feature_ranking.h"

#include "core/base/matrix.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// Over the table of presence by class, with observed counts O and expected counts E:
///   chi-squared = sum (O - E)² / E,   rows × information gain = sum O ln(O / E).
double dependenceOnClass(std::span<const double> having, std::span<const double> classTotals, bool chiSquared)
{
    const double share = std::accumulate(having.begin(), having.end(), 0.0) /
                         std::accumulate(classTotals.begin(), classTotals.end(), 0.0);
    const auto part = [chiSquared](double observed, double expected) {
        if (!(expected > 0) || (!chiSquared && observed <= 0))
            return 0.0;
        return chiSquared ? std::pow(observed - expected, 2) / expected : observed * std::log(observed / expected);
    };
    double sum = 0;
    for (std::size_t c = 0; c < having.size(); ++c)
        sum += part(having[c], classTotals[c] * share) + part(classTotals[c] - having[c], classTotals[c] * (1 - share));
    return sum;
}

} // namespace

std::vector<FeatureId> featuresByDependence(const std::function<SparseRow(std::size_t)>& rowAt, std::size_t features,
                                            const DataView& training, bool chiSquared)
{
    Matrix having(features, training.classCount());
    for (std::size_t row = 0; row < training.rowCount(); ++row) {
        if (const Code label = training.labels()[row]; label != missingCode) {
            for (const FeatureId feature : rowAt(row).features)
                having(feature, label) += training.weights()[row];
        }
    }
    const std::vector<double> classTotals = training.classWeights();
    std::vector<double> scores(features);
    for (std::size_t feature = 0; feature < features; ++feature)
        scores[feature] = dependenceOnClass(having.row(feature), classTotals, chiSquared);
    std::vector<FeatureId> order(features);
    std::iota(order.begin(), order.end(), FeatureId{0});
    std::ranges::stable_sort(order, std::greater(), [&](FeatureId feature) { return scores[feature]; });
    return order;
}

} // namespace thymus
