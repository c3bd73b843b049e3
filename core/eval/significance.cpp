#include "core/eval/significance.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

constexpr double undefinedStatistic = std::numeric_limits<double>::quiet_NaN();

double sampleMean(std::span<const double> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

} // namespace

double sampleVariance(std::span<const double> values)
{
    if (values.size() < 2)
        return undefinedStatistic;
    const double mean = sampleMean(values);
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return squares / static_cast<double>(values.size() - 1);
}

PairedTest correctedTTest(std::span<const double> differences, double testToTrainingRatio, Reference reference)
{
    const double mean = sampleMean(differences);
    const auto count = static_cast<double>(differences.size());
    const double error = std::sqrt((1 / count + testToTrainingRatio) * sampleVariance(differences));
    if (std::isnan(error))
        return {mean, undefinedStatistic, undefinedStatistic, undefinedStatistic, undefinedStatistic};
    if (error < 1e-12) {
        const bool equal = std::abs(mean) < 1e-12;
        return {mean, mean, mean, equal ? 0 : std::copysign(HUGE_VAL, mean), equal ? 1.0 : 0.0};
    }
    const boost::math::students_t student(reference == Reference::Normal ? HUGE_VAL : count - 1);
    const double margin = error * quantile(complement(student, significanceLevel / 2));
    return {mean, mean - margin, mean + margin, mean / error, 2 * cdf(complement(student, std::abs(mean / error)))};
}

std::vector<double> holmAdjusted(std::span<const double> pValues)
{
    std::vector<std::size_t> order;
    for (std::size_t test = 0; test < pValues.size(); ++test) {
        if (!std::isnan(pValues[test]))
            order.push_back(test);
    }
    std::ranges::sort(order, {}, [&](std::size_t test) { return pValues[test]; });
    std::vector<double> adjusted(pValues.begin(), pValues.end());
    double floor = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        floor = std::max(floor, std::min(1.0, static_cast<double>(order.size() - rank) * pValues[order[rank]]));
        adjusted[order[rank]] = floor;
    }
    return adjusted;
}

} // namespace thymus
