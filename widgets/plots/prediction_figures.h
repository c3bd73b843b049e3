#pragma once

#include "widgets/plots/figure.h"

namespace thymus {

struct ColumnDrift;
struct ModelUse;
struct Worth;

/// Profit by the number of calls, against calling nobody and everybody.
Figure profitFigure(const ModelUse& use, const Worth& worth);
/// One column's shares of the rows in training and now.
Figure driftFigure(const std::string& column, const ColumnDrift& drift);

} // namespace thymus
