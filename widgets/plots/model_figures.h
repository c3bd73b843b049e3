#pragma once

#include "core/eval/importance.h"
#include "core/eval/tuning.h"
#include "core/explain/column_effects.h"
#include "widgets/plots/figure.h"

namespace thymus {

/// The score against the values of the first key, with a line for each combination of the others.
Figure tuningFigure(const Spec& learner, const Tuning& tuning, Ink ink);
Figure effectsFigure(const Spec& learner, const ColumnEffects& effects, Ink ink);
Figure importanceFigure(const Spec& learner, const Importance& importance, Ink ink);
/// Of one class against the reference class.
Figure oddsRatioFigure(const Schema& schema, const ModelSummary& summary, Code label, Ink ink);

} // namespace thymus
