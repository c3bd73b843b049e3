#pragma once

#include "widgets/plots/figure.h"

#include <QRectF>

namespace thymus {

struct Interval {
    double low = 0;
    double high = 1;
};

struct FigureRanges {
    Interval x;
    Interval y;
    Interval rightY;
};

/// What each axis shows: the limits that it was given, or else the data with a little room around it.
FigureRanges rangesOf(const Figure& figure);

bool isBarLike(const Series& series);
/// In axis units, one for each point; empty where a value is NaN.
std::vector<QRectF> barsOf(const Series& series);

} // namespace thymus
