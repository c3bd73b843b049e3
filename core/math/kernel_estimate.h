#pragma once

#include "core/math/sorting.h"

#include <algorithm>
#include <vector>

namespace thymus {

inline constexpr double widestSquare = 1e12;

/// -z²/2, held finite however far out z lies.
inline double gaussianExponent(double z)
{
    return -0.5 * std::min(z * z, widestSquare);
}

/// Silverman's rule, 0.9 min(deviation, IQR / 1.34) n^-1/5, for a sorted sample.
double silvermanWidth(std::span<const WeightedValue> sample, double deviation);

/// A Gaussian kernel density that costs the same to evaluate however many values it came from. Near the values
/// it interpolates a grid; in gaps and tails it sums the nearest kernels in logs.
class KernelEstimate {
public:
    /// The sum in logs stops at a kernel whose exponent is this far below the nearest, or after so many.
    static constexpr double negligible = -30;
    static constexpr std::ptrdiff_t mostPerSide = 80;

    /// At least one centre, rising, with weights that sum to 1.
    KernelEstimate(std::vector<WeightedValue> centres, double width);
    /// Values of the sorted sample that lie within an eighth of the width share one centre.
    static KernelEstimate fit(std::span<const WeightedValue> sample, double width);

    const std::vector<WeightedValue>& centres() const { return m_centres; }
    double width() const { return m_width; }
    double logDensity(double value) const;

    double logPeak() const { return m_logPeak; }
    double gridStart() const { return m_gridStart; }
    double nodesPerUnit() const { return m_nodesPerUnit; }
    const std::vector<float>& logGrid() const { return m_logGrid; }

private:
    void fillGrid();
    double summedLogDensity(double value) const;

    std::vector<WeightedValue> m_centres;
    double m_width;
    double m_logPeak;
    double m_gridStart = 0;
    double m_nodesPerUnit;
    /// Without `m_logPeak`; NaN far from any centre.
    std::vector<float> m_logGrid;
};

} // namespace thymus
