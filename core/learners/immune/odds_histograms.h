#pragma once

#include "core/learners/bayes/margin_kernel.h"

#include <vector>

namespace thymus {

/// Each class's odds against the rest, counted in 16 steps to a doubling, so that AUC needs no sorting.
class OddsHistograms {
public:
    explicit OddsHistograms(std::size_t rivals);

    /// `odds` are as `rivalOdds` gives them.
    void add(const MarginTiles& tiles, const std::int32_t* labels, const float* odds);
    /// Weighted by class size; ties count half.
    double area() const;

private:
    /// As [class][level][whether it is the row's own].
    std::vector<float> m_weights;
    /// For one tile, each rival's place in the weights, and last that of the row's own class.
    std::vector<std::int32_t> m_places;
};

} // namespace thymus
