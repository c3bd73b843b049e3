#pragma once

#include "core/data/column.h"
#include "widgets/plots/figure.h"

#include <QRectF>

#include <functional>

namespace thymus {

/// The rows of the table that an area of a figure, in axis units, stands for. It may read all rows.
using RowPicker = std::function<std::vector<RowIndex>(const QRectF& area)>;

struct PickableFigure {
    Figure figure;
    /// Null if its marks are not rows.
    RowPicker rowsIn = {};
};

} // namespace thymus
