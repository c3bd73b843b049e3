#pragma once

#include "core/explore/associations.h"
#include "core/explore/missing_patterns.h"
#include "core/explore/spread.h"
#include "widgets/plots/pickable_figure.h"

namespace thymus {

PickableFigure boxFigure(const ColumnPtr& column, const RowGroups& groups, const std::vector<Spread>& spreads);
PickableFigure outlierFigure(std::vector<ColumnSpread> spreads);
PickableFigure crossTabFigure(CrossTab crossTab);
PickableFigure associationFigure(const Associations& associations);
PickableFigure missingFigure(MissingPatterns missing);

} // namespace thymus
