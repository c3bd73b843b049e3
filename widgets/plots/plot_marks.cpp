#include "widgets/plots/plot_marks.h"

#include "widgets/plots/figure_geometry.h"
#include "widgets/plots/word_cloud.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>
#include <utility>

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
    CloudMarks(QCPAxis* x, QCPAxis* y, Series cloud, const Theme& colours, PrintStyle style)
        : OwnMarks(x, y), m_cloud(std::move(cloud)), m_colours(colours), m_style(std::move(style))
    {
    }

protected:
    void draw(QCPPainter* painter) override
    {
        const QRectF area = keyAxis()->axisRect()->rect();
        paintCloud(*painter, m_cloud, layOutCloud(m_cloud, area.size(), m_style), area.topLeft(), m_colours);
    }

private:
    Series m_cloud;
    const Theme& m_colours;
    PrintStyle m_style;
};

/// Texts whose places depend on their sizes in pixels, which are known only as they are drawn.
class TextMarks : public QCPAbstractItem {
public:
    /// With a `cell`, in axis units, a text is left out unless it fits in one.
    TextMarks(QCustomPlot* plot, std::vector<Annotation> notes, const Theme& colours, const PrintStyle& style,
              std::optional<QSizeF> cell = {})
        : QCPAbstractItem(plot),
          m_notes(std::move(notes)),
          m_colours(colours),
          m_font(style.fontOf(plotFontPixels - 1)),
          m_cell(cell)
    {
        setClipToAxisRect(false);
        setLayer("axes");
    }

    double selectTest(const QPointF& /*pixel*/, bool /*onlySelectable*/, QVariant* /*details*/) const override
    {
        return -1;
    }

protected:
    void draw(QCPPainter* painter) override
    {
        const QFontMetricsF metrics(m_font);
        painter->setFont(m_font);
        std::vector<QRectF> taken;
        for (const Annotation& note : m_notes) {
            QStringList lines = note.text.split('\n');
            if (note.width > 0) {
                for (QString& line : lines)
                    line = metrics.elidedText(line, Qt::ElideMiddle, pixelsOf({note.width, 0}).width() - 8);
            }
            const QString text = lines.join('\n');
            const QSizeF size = metrics.size(0, text);
            const QRectF frame = frameOf(note, size + QSizeF(8, 4));
            const QRectF letters = frame.adjusted(2, 3, -2, -3);
            const auto touches = [&](const QRectF& other) { return other.intersects(letters); };
            if (m_cell && size.expandedTo(pixelsOf(*m_cell)) != pixelsOf(*m_cell))
                continue;
            if (note.yields &&
                (!QRectF(mParentPlot->viewport()).contains(letters) || std::ranges::any_of(taken, touches)))
                continue;
            taken.push_back(letters);
            if (note.box) {
                const QColor colour = note.box->in(m_colours);
                painter->setPen(QPen(colour, 1));
                painter->setBrush(m_colours.tint(colour, 0.18 * colour.alphaF()));
                painter->drawRoundedRect(frame, 4, 4);
            }
            painter->setPen(note.ink.in(m_colours));
            painter->drawText(frame, Qt::AlignCenter | Qt::TextDontClip, text);
        }
    }

private:
    QPointF pixelOf(double x, double y) const
    {
        return {mParentPlot->xAxis->coordToPixel(x), mParentPlot->yAxis->coordToPixel(y)};
    }

    QSizeF pixelsOf(QSizeF size) const
    {
        return QRectF(pixelOf(0, 0), pixelOf(size.width(), size.height())).normalized().size();
    }

    QRectF frameOf(const Annotation& note, QSizeF size) const
    {
        const auto share = [&](Qt::AlignmentFlag start, Qt::AlignmentFlag end) {
            return note.alignment.testFlag(start) ? 0 : note.alignment.testFlag(end) ? 1 : 0.5;
        };
        return {pixelOf(note.x, note.y) - QPointF(size.width() * share(Qt::AlignLeft, Qt::AlignRight),
                                                  size.height() * share(Qt::AlignTop, Qt::AlignBottom)),
                size};
    }

    std::vector<Annotation> m_notes;
    const Theme& m_colours;
    QFont m_font;
    std::optional<QSizeF> m_cell;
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

QCPRange heatRange(const HeatMap& heat)
{
    return {heat.minimum, heat.maximum > heat.minimum ? heat.maximum : heat.minimum + 1};
}

/// A heat map's cells as rectangles, which stay sharp in a PDF.
class TileMarks : public OwnMarks {
public:
    TileMarks(QCPAxis* x, QCPAxis* y, HeatMap heat, QCPColorGradient gradient)
        : OwnMarks(x, y), m_heat(std::move(heat)), m_gradient(std::move(gradient))
    {
    }

protected:
    void draw(QCPPainter* painter) override
    {
        for (std::size_t row = 0; row < m_heat.cells.rows(); ++row) {
            for (std::size_t column = 0; column < m_heat.cells.columns(); ++column) {
                const auto corner = [&](double offset) {
                    return coordsToPixels(m_heat.xOf(static_cast<double>(column) + offset),
                                          m_heat.yOf(static_cast<double>(row) + offset));
                };
                const QRgb colour = m_gradient.color(m_heat.cells(row, column), heatRange(m_heat));
                painter->fillRect(QRectF(corner(-0.5), corner(0.5)).normalized().adjusted(0.5, 0.5, -0.5, -0.5),
                                  QColor::fromRgba(colour));
            }
        }
    }

private:
    HeatMap m_heat;
    QCPColorGradient m_gradient;
};

QCPColorGradient heatGradient(const Theme& colours, bool diverging, bool greyscale)
{
    QCPColorGradient gradient;
    if (greyscale)
        gradient.setColorStops({{0, QColor(0xF7F7F7)}, {1, QColor(0x1A1A1A)}});
    else if (diverging)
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

QCPScatterStyle scatterStyleOf(const Series& series, const QColor& colour)
{
    static constexpr QCPScatterStyle::ScatterShape shapes[] = {QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,
                                                               QCPScatterStyle::ssTriangle, QCPScatterStyle::ssDiamond,
                                                               QCPScatterStyle::ssCircle};
    const bool hollow = series.marker == Series::Marker::Ring;
    return {shapes[static_cast<int>(series.marker)], hollow ? QPen(colour, 1.5) : QPen(Qt::NoPen),
            hollow ? QBrush() : QBrush(colour), series.size > 0 ? series.size : 7};
}

/// Each in black or white, whichever is easier to read on its cell.
std::vector<Annotation> cellTextsOf(const HeatMap& heat, QCPColorGradient& gradient)
{
    std::vector<Annotation> notes;
    notes.reserve(heat.texts.size());
    for (std::size_t cell = 0; std::cmp_less(cell, heat.texts.size()) && cell < heat.cells.cells().size(); ++cell) {
        const std::size_t row = cell / heat.cells.columns();
        const std::size_t column = cell % heat.cells.columns();
        Ink ink{&Theme::text};
        if (const double value = heat.cells(row, column); !std::isnan(value))
            ink.own = qGray(gradient.color(value, heatRange(heat))) < 140 ? 0xFFFFFF : 0x111111;
        notes.push_back({heat.xOf(static_cast<double>(column)), heat.yOf(static_cast<double>(row)),
                         heat.texts[static_cast<qsizetype>(cell)], Qt::AlignCenter, ink});
    }
    return notes;
}

} // namespace

QCPAbstractPlottable* addSeriesMarks(QCustomPlot& plot, const Series& series, const Theme& colours,
                                     const PrintStyle& style)
{
    QCPAxis* valueAxis = series.onRightAxis ? plot.yAxis2 : plot.yAxis;
    const QColor colour = series.ink.in(colours);
    if (series.kind == Series::Kind::Cloud)
        return new CloudMarks(plot.xAxis, valueAxis, series, colours, style);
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
        curve->setScatterStyle(scatterStyleOf(series, colour));
    } else {
        curve->setPen(QPen(colour, series.size > 0 ? series.size : 2, series.dash, Qt::FlatCap, Qt::BevelJoin));
    }
    curve->setData(x, y);
    return curve;
}

void addHeatCells(QCustomPlot& plot, const HeatMap& heat, QCPColorScale& scale, const Theme& colours,
                  const PrintStyle& style)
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
    scale.setGradient(heatGradient(colours, heat.diverging, style.greyscale));
    scale.setDataRange(heatRange(heat));
    map->setColorScale(&scale);
}

void addHeatTiles(QCustomPlot& plot, const HeatMap& heat, const Theme& colours, const PrintStyle& style)
{
    QCPColorGradient gradient = heatGradient(colours, heat.diverging, style.greyscale);
    new TileMarks(plot.xAxis, plot.yAxis, heat, gradient);
    new TextMarks(&plot, cellTextsOf(heat, gradient), colours, style, QSizeF(heat.stepX, heat.stepY));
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

void addAnnotations(QCustomPlot& plot, std::vector<Annotation> notes, const Theme& colours, const PrintStyle& style)
{
    new TextMarks(&plot, std::move(notes), colours, style);
}

} // namespace thymus
