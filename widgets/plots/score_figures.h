#pragma once

#include "widgets/plots/result_figures.h"

// Charts of the numbers in the tables of results, as opposed to curves over all thresholds.
namespace thymus {

struct RunComparison;

/// The chosen scores that lie between 0 and 1, with a bar for each model.
Figure scoreBarsFigure(const Run& run, const ResultFocus& focus);
Figure confusionFigure(const Run& run, const ResultFocus& focus);
Figure foldsFigure(const Run& run, const ResultFocus& focus);
Figure significanceFigure(const Run& run, const ResultFocus& focus);
/// Empty axes until the focus has the curve.
Figure learningCurveFigure(const Run& run, const ResultFocus& focus);
Figure runsFigure(const RunComparison& comparison);

} // namespace thymus
