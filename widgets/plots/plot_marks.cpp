#include "widgets/plots/plot_marks.h"

#include "widgets/plots/figure_geometry.h"
#include "widgets/plots/word_cloud.h"

#include <qcustomplot.h>

namespace thymus {
namespace {

/// Marks that we draw ourselves. The figure gives the ranges, and nothing is selected.
class OwnMarks : public QCPAbstractPlottable {
public:
    using QCPAbstractPlottable::QCPAbstractPlottable;

    double selectTest(const QPointF& /*pixel*/, bool /*onlySelectable*/, QVariant* /*details*/) const override
    {
        return -1;
    }
    QCPRange getKeyRange(bool& found, QCP::SignDomain /*domain*/) const override
    {
        found = false;
        return {};
    }
    QCPRange getValueRange(bool& found, QCP::SignDomain domain, const QCPRange& /*keys*/) const override
    {
        return getKeyRange(found, domain);
    }

protected:
    void drawLegendIcon(QCPPainter* painter, const QRectF& rect) const override
    {
        painter->fillRect(rect.adjusted(4, 1, -4, -1), brush());
    }
};

class CloudMarks : public OwnMarks {
public:
    CloudMarks(QCPAxis* x, QCPAxis* y, Series cloud, const Theme& colours)
        : OwnMarks(x, y), m_cloud(std::move(cloud)), m_colours(colours)
    {
    }

protected:
    void draw(QCPPainter* painter) override
    {
        const QRectF area = keyAxis()->axisRect()->rect();
        paintCloud(*painter, m_cloud, layOutCloud(m_cloud, area.size()), area.topLeft(), m_colours);
    }

private:
    Series m_cloud;
    const Theme& m_colours;
};

/// Bars that each start at their own base, which QCPBars cannot do.
class BarMarks : public OwnMarks {
public:
    BarMarks(QCPAxis* x, QCPAxis* y, std::vector<QRectF> bars) : OwnMarks(x, y), m_bars(std::move(bars)) {}

protected:
    void draw(QCPPainter* painter) override
    {
        painter->setPen(Qt::NoPen);
        painter->setBrush(brush());
        for (const QRectF& bar : m_bars) {
            const QRectF pixels =
                QRectF(coordsToPixels(bar.left(), bar.top()), coordsToPixels(bar.right(), bar.bottom())).normalized();
            const double radius = std::min({2.0, pixels.width() / 4, pixels.height() / 4});
            painter->drawRoundedRect(pixels, radius, radius);
        }
    }

private:
    std::vector<QRectF> m_bars;
};

QCPColorGradient heatGradient(const Theme& colours, bool diverging)
{
    QCPColorGradient gradient;
    if (diverging)
        gradient.setColorStops(
            {{0, colours.series(4)}, {0.5, colours.tint(colours.muted, 0.06)}, {1, colours.series(0)}});
    else if (colours.dark)
        gradient.setColorStops(
            {{0, QColor(0x1E2A44)}, {0.35, QColor(0x2457A6)}, {0.7, QColor(0x3FB3C4)}, {1, QColor(0xE6F7C4)}});
    else
        gradient.setColorStops(
            {{0, QColor(0xF5FAE6)}, {0.3, QColor(0x8FD3C7)}, {0.65, QColor(0x2B83C9)}, {1, QColor(0x172B6B)}});
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    return gradient;
}

} // namespace

QCPAbstractPlottable* addSeriesMarks(QCustomPlot& plot, const Series& series, const Theme& colours)
{
    QCPAxis* valueAxis = series.onRightAxis ? plot.yAxis2 : plot.yAxis;
    const QColor colour = series.ink.in(colours);
    if (series.kind == Series::Kind::Cloud)
        return new CloudMarks(plot.xAxis, valueAxis, series, colours);
    if (isBarLike(series)) {
        auto* bars = new BarMarks(plot.xAxis, valueAxis, barsOf(series));
        bars->setBrush(colour);
        return bars;
    }
    QList<double> x(series.x.begin(), series.x.end());
    QList<double> y(series.y.begin(), series.y.end());
    auto* curve = new QCPCurve(plot.xAxis, valueAxis);
    if (series.kind == Series::Kind::Band) {
        x.append(QList<double>(series.x.rbegin(), series.x.rend()));
        y.append(series.base.empty() ? QList<double>(y.size(), 0)
                                     : QList<double>(series.base.rbegin(), series.base.rend()));
        curve->setPen(Qt::NoPen);
        curve->setBrush(colour);
    } else if (series.kind == Series::Kind::Points) {
        curve->setLineStyle(QCPCurve::lsNone);
        // A scatter style without a pen takes the curve's.
        curve->setPen(Qt::NoPen);
        curve->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCircle, QPen(Qt::NoPen), QBrush(colour),
                                               series.size > 0 ? series.size : 7));
    } else {
        curve->setPen(QPen(colour, series.size > 0 ? series.size : 2, series.dash, Qt::FlatCap, Qt::BevelJoin));
    }
    curve->setData(x, y);
    return curve;
}

void addHeatCells(QCustomPlot& plot, const HeatMap& heat, QCPColorScale& scale, const Theme& colours)
{
    auto* map = new QCPColorMap(plot.xAxis, plot.yAxis);
    // QCPColorMap takes its cell size from the distance between cells, so a lone row or column is doubled.
    const int across = heat.cells.columns() == 1 ? 2 : 1;
    const int down = heat.cells.rows() == 1 ? 2 : 1;
    const auto centres = [](double first, double step, std::size_t count) {
        return count == 1 ? QCPRange(first - 0.25 * step, first + 0.25 * step)
                          : QCPRange(first, first + step * (static_cast<double>(count) - 1));
    };
    map->data()->setSize(static_cast<int>(heat.cells.columns()) * across, static_cast<int>(heat.cells.rows()) * down);
    map->data()->setRange(centres(heat.firstX, heat.stepX, heat.cells.columns()),
                          centres(heat.firstY, heat.stepY, heat.cells.rows()));
    for (int row = 0; row < map->data()->valueSize(); ++row) {
        for (int column = 0; column < map->data()->keySize(); ++column)
            map->data()->setCell(column, row, heat.cells(row / down, column / across));
    }
    map->setInterpolate(false);
    scale.setGradient(heatGradient(colours, heat.diverging));
    scale.setDataRange({heat.minimum, heat.maximum > heat.minimum ? heat.maximum : heat.minimum + 1});
    map->setColorScale(&scale);
}

void addGuideLine(QCustomPlot& plot, const Guide& guide, const Theme& colours)
{
    auto* line = new QCPItemStraightLine(&plot);
    const bool upright = guide.orientation == Qt::Vertical;
    const QCPRange along = (upright ? plot.yAxis : plot.xAxis)->range();
    line->point1->setCoords(upright ? QPointF(guide.value, along.lower) : QPointF(along.lower, guide.value));
    line->point2->setCoords(upright ? QPointF(guide.value, along.upper) : QPointF(along.upper, guide.value));
    line->setPen(QPen(guide.ink.in(colours), 1, guide.dash));
}

void addAnnotationText(QCustomPlot& plot, const Annotation& note, const Theme& colours)
{
    auto* text = new QCPItemText(&plot);
    text->position->setCoords(note.x, note.y);
    text->setText(note.text);
    text->setPositionAlignment(note.alignment);
    text->setPadding({4, 2, 4, 2});
    text->setFont(themeFont(plotFontPixels - 1));
    text->setColor(note.ink.in(colours));
    text->setClipToAxisRect(false);
}

} // namespace thymus
