#pragma once

#include "core/explain/points_nomogram.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// An axis for the points, one for each predictor, one for the total and one for the probability.
Figure pointsNomogramFigure(const PointsNomogram& nomogram, const Spec& learner);

} // namespace thymus
