#include "widgets/plots/figure_geometry.h"

#include <cmath>

namespace thymus {
namespace {

class Extent {
public:
    void add(double value)
    {
        if (std::isfinite(value)) {
            m_low = std::min(m_low, value);
            m_high = std::max(m_high, value);
        }
    }

    Interval on(const Axis& axis, bool padded) const
    {
        Interval range = m_low <= m_high ? Interval{m_low, m_high} : Interval();
        if (!axis.categories.isEmpty()) {
            range = {-0.5, static_cast<double>(axis.categories.size()) - 0.5};
        } else if (padded) {
            const double margin =
                range.high > range.low ? (range.high - range.low) * 0.05 : std::max(std::abs(range.low), 1.0) * 0.05;
            // Bars stand on zero, with no gap under them.
            range = {range.low == 0 && range.high > 0 ? 0 : range.low - margin, range.high + margin};
        }
        range = {axis.minimum.value_or(range.low), axis.maximum.value_or(range.high)};
        return range.high > range.low ? range : Interval{range.low, range.low + 1};
    }

private:
    double m_low = HUGE_VAL;
    double m_high = -HUGE_VAL;
};

} // namespace

bool isBarLike(const Series& series)
{
    return series.kind == Series::Kind::Bars || series.kind == Series::Kind::Columns;
}

std::vector<QRectF> barsOf(const Series& series)
{
    const double half = (series.size > 0 ? series.size : 0.7) / 2;
    std::vector<QRectF> bars(series.x.size());
    for (std::size_t point = 0; point < bars.size(); ++point) {
        const double x = series.x[point];
        const double y = series.y[point];
        const double base = series.base.empty() ? 0 : series.base[point];
        if (std::isfinite(x + y + base)) {
            bars[point] = series.kind == Series::Kind::Columns ? QRectF(QPointF(x - half, base), QPointF(x + half, y))
                                                               : QRectF(QPointF(base, y - half), QPointF(x, y + half));
        }
    }
    return bars;
}

FigureRanges rangesOf(const Figure& figure)
{
    Extent x;
    Extent y;
    Extent rightY;
    for (const Series& series : figure.series) {
        Extent& values = series.onRightAxis ? rightY : y;
        for (const QRectF& bar : isBarLike(series) ? barsOf(series) : std::vector<QRectF>()) {
            for (const QPointF corner : {bar.topLeft(), bar.bottomRight()}) {
                x.add(bar.isNull() ? NAN : corner.x());
                values.add(bar.isNull() ? NAN : corner.y());
            }
        }
        for (std::size_t point = 0; point < series.x.size(); ++point) {
            x.add(series.x[point]);
            values.add(series.y[point]);
            if (series.kind == Series::Kind::Band)
                values.add(series.base.empty() ? 0 : series.base[point]);
        }
    }
    for (const Guide& guide : figure.guides)
        (guide.orientation == Qt::Vertical ? x : y).add(guide.value);
    if (const std::optional<HeatMap>& heat = figure.heatMap) {
        x.add(heat->xOf(-0.5));
        x.add(heat->xOf(static_cast<double>(heat->cells.columns()) - 0.5));
        y.add(heat->yOf(-0.5));
        y.add(heat->yOf(static_cast<double>(heat->cells.rows()) - 0.5));
    }
    return {x.on(figure.x, !figure.heatMap), y.on(figure.y, !figure.heatMap), rightY.on(figure.rightY, true)};
}

} // namespace thymus
