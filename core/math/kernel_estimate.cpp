#include "core/math/kernel_estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace thymus {
namespace {

constexpr int nodesPerWidth = 4;
constexpr double mostGridNodes = 4096;
/// In nodes: how far a kernel is summed, and how near to a centre the grid is trusted.
constexpr int kernelReach = 7 * nodesPerWidth;
constexpr int trustedReach = 3 * nodesPerWidth;

double sampleWeight(std::span<const WeightedValue> sample)
{
    double total = 0;
    for (const WeightedValue& item : sample)
        total += item.weight;
    return total;
}

/// The first value at which the weights reach `weight`.
double valueAtWeight(std::span<const WeightedValue> sample, double weight)
{
    for (const WeightedValue& item : sample) {
        weight -= item.weight;
        if (weight <= 0)
            return item.value;
    }
    return sample.back().value;
}

} // namespace

double silvermanWidth(std::span<const WeightedValue> sample, double deviation)
{
    const double total = sampleWeight(sample);
    const double robust = (valueAtWeight(sample, 0.75 * total) - valueAtWeight(sample, 0.25 * total)) / 1.34;
    return 0.9 * (robust > 0 ? std::min(deviation, robust) : deviation) * std::pow(std::max(total, 1.0), -0.2);
}

KernelEstimate::KernelEstimate(std::vector<WeightedValue> centres, double width)
    : m_centres(std::move(centres)),
      m_width(width),
      m_logPeak(-std::log(width * std::sqrt(2 * std::numbers::pi))),
      m_nodesPerUnit(nodesPerWidth / width)
{
    fillGrid();
}

KernelEstimate KernelEstimate::fit(std::span<const WeightedValue> sample, double width)
{
    const double total = sampleWeight(sample);
    std::vector<WeightedValue> centres;
    for (std::size_t next = 0; next < sample.size();) {
        const double first = sample[next].value;
        double weight = 0;
        double offsets = 0;
        for (; next < sample.size() && sample[next].value - first <= width / 8; ++next) {
            weight += sample[next].weight;
            offsets += sample[next].weight * (sample[next].value - first);
        }
        centres.push_back({.weight = std::max(weight / total, 1e-300),
                           .value = std::min(first + offsets / weight, sample[next - 1].value)});
    }
    return {std::move(centres), width};
}

void KernelEstimate::fillGrid()
{
    // Outliers must not stretch the grid, so it covers what it can around the median.
    const double median = valueAtWeight(m_centres, 0.5);
    const double below =
        std::min((median - m_centres.front().value) * m_nodesPerUnit + trustedReach, mostGridNodes / 2);
    const double above = std::min((m_centres.back().value - median) * m_nodesPerUnit + trustedReach, mostGridNodes / 2);
    const auto nodes = static_cast<int>(below + above) + 1;
    m_gridStart = median - below / m_nodesPerUnit;

    std::vector<double> heights(nodes);
    m_logGrid.assign(nodes, std::numeric_limits<float>::quiet_NaN());
    constexpr double step = 1.0 / nodesPerWidth;
    const double decay = std::exp(-step * step);
    for (const WeightedValue& centre : m_centres) {
        const double place = (centre.value - m_gridStart) * m_nodesPerUnit;
        if (!(place > -kernelReach && place < nodes + kernelReach))
            continue;
        const auto nearest = static_cast<int>(std::lround(place));
        const int first = std::max(0, nearest - kernelReach);
        // From node to node a Gaussian changes by a ratio that itself falls by a constant factor.
        const double z = (first - place) * step;
        double height = centre.weight * std::exp(-0.5 * z * z);
        double ratio = std::exp(-z * step - 0.5 * step * step);
        for (int node = first; node < std::min(nodes, nearest + kernelReach + 1); ++node) {
            heights[node] += height;
            height *= ratio;
            ratio *= decay;
        }
        for (int node = std::max(0, nearest - trustedReach); node < std::min(nodes, nearest + trustedReach + 1); ++node)
            m_logGrid[node] = 0;
    }
    for (int node = 0; node < nodes; ++node)
        m_logGrid[node] += static_cast<float>(std::log(std::max(heights[node], 1e-308)));
}

double KernelEstimate::logDensity(double value) const
{
    const double place = (value - m_gridStart) * m_nodesPerUnit;
    if (place >= 1 && place < static_cast<double>(m_logGrid.size()) - 2) {
        // Catmull-Rom interpolation, which is exact for the parabola of a lone kernel.
        const auto node = static_cast<int>(place);
        const double t = place - node;
        const double a = m_logGrid[node - 1];
        const double b = m_logGrid[node];
        const double c = m_logGrid[node + 1];
        const double d = m_logGrid[node + 2];
        const double height = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
        if (!std::isnan(height))
            return m_logPeak + height;
    }
    return summedLogDensity(value);
}

double KernelEstimate::summedLogDensity(double value) const
{
    const auto exponentAt = [&](std::ptrdiff_t index) {
        return index >= 0 && index < std::ssize(m_centres)
                   ? gaussianExponent((value - m_centres[index].value) / m_width)
                   : -std::numeric_limits<double>::infinity();
    };
    const std::ptrdiff_t next =
        std::ranges::lower_bound(m_centres, value, {}, &WeightedValue::value) - m_centres.begin();
    const double top = std::max(exponentAt(next - 1), exponentAt(next));
    double sum = 0;
    for (std::ptrdiff_t index = next; index < next + mostPerSide && exponentAt(index) - top > negligible; ++index)
        sum += m_centres[index].weight * std::exp(exponentAt(index) - top);
    for (std::ptrdiff_t index = next - 1; index >= next - mostPerSide && exponentAt(index) - top > negligible; --index)
        sum += m_centres[index].weight * std::exp(exponentAt(index) - top);
    return m_logPeak + top + std::log(sum);
}

} // namespace thymus
