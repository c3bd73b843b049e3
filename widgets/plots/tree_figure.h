#pragma once

#include "core/eval/trained_model.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// The most levels of tests that fit on a page, and the most that can be drawn at all.
int usualTreeLevels(const TreeOutline& root);
int mostTreeLevels(const TreeOutline& root);

/// From the root on the left to the leaves on the right, down to so many levels of tests.
Figure treeFigure(const TrainedModel& trained, const TreeOutline& root, int levels);

} // namespace thymus
