#include "widgets/plots/plot_canvas.h"

#include "widgets/plots/figure_geometry.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

constexpr int plotFontPixels = 12;

class AxisTicker : public QCPAxisTicker {
public:
    AxisTicker(Axis axis, int count) : m_axis(std::move(axis))
    {
        setTickCount(std::max(2, count));
        setTickStepStrategy(tssReadability);
    }

protected:
    double getTickStep(const QCPRange& range) override
    {
        const double step = QCPAxisTicker::getTickStep(range);
        constexpr double day = 86'400;
        if (m_axis.format == Axis::Format::Date && step > day)
            return std::round(step / day) * day;
        return m_axis.format == Axis::Format::Integer ? std::max(1.0, std::floor(step)) : step;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return m_axis.valueText(tick + 0.0);
    }

private:
    Axis m_axis;
};

/// Bars that each start at their own base, which QCPBars cannot do.
class BarMarks : public QCPAbstractPlottable {
public:
    BarMarks(QCPAxis* x, QCPAxis* y, std::vector<QRectF> bars) : QCPAbstractPlottable(x, y), m_bars(std::move(bars)) {}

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

    void drawLegendIcon(QCPPainter* painter, const QRectF& rect) const override
    {
        painter->fillRect(rect.adjusted(4, 1, -4, -1), brush());
    }

private:
    std::vector<QRectF> m_bars;
};

/// The most columns in which entries of these widths, filled row by row, fit the room.
int legendColumns(const std::vector<int>& widths, int room)
{
    for (std::size_t columns = widths.size(); columns > 1; --columns) {
        std::vector<int> widest(columns);
        for (std::size_t entry = 0; entry < widths.size(); ++entry)
            widest[entry % columns] = std::max(widest[entry % columns], widths[entry]);
        if (std::accumulate(widest.begin(), widest.end(), 0) <= room)
            return static_cast<int>(columns);
    }
    return 1;
}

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

class PlotCanvas::Plot : public QCustomPlot {
public:
    explicit Plot(QWidget* parent) : QCustomPlot(parent), m_below(new QCPLegend), m_margins(new QCPMarginGroup(this))
    {
        setAutoAddPlottableToLegend(false);
        setFocusPolicy(Qt::NoFocus);
        setAntialiasedElements(QCP::aePlottables | QCP::aeScatters | QCP::aeFills | QCP::aeLegendItems);
        axisRect()->setMinimumMargins({2, 8, 14, 2});
        axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, m_margins);
        auto* legendRow = new QCPLayoutGrid;
        plotLayout()->addElement(1, 0, legendRow);
        plotLayout()->setRowStretchFactor(1, 0.001);
        plotLayout()->setRowSpacing(0);
        plotLayout()->setColumnSpacing(0);
        legendRow->addElement(0, 0, new QCPLayoutElement(this));
        legendRow->addElement(0, 1, m_below);
        legendRow->addElement(0, 2, new QCPLayoutElement(this));
        legendRow->setColumnStretchFactor(1, 0.001);
        legendRow->setColumnSpacing(0);
        m_below->setLayer("legend");
    }

    const Figure& figure() const { return m_figure; }
    QSize minimumSizeHint() const override { return {120, 90}; }
    QSize sizeHint() const override { return {360, 240}; }

    void setFigure(const Figure& figure, const Theme& colours)
    {
        m_figure = figure;
        m_colours = &colours;
        build(size());
        replot(rpQueuedReplot);
    }

    /// Ticks, labels and the legend all depend on the room that there is.
    void build(QSize room)
    {
        clearPlottables();
        clearItems();
        m_below->clearItems();
        setBackground(m_colours->card);
        const FigureRanges ranges = rangesOf(m_figure);
        setUpAxis(xAxis, m_figure.x, ranges.x, room);
        setUpAxis(yAxis, m_figure.y, ranges.y, room);
        setUpAxis(yAxis2, m_figure.rightY, ranges.rightY, room);
        yAxis2->setVisible(std::ranges::any_of(m_figure.series, &Series::onRightAxis));
        yAxis2->grid()->setVisible(false);

        showHeatMap();
        QCPLegend* entries = setUpLegend(room);
        for (const Series& series : m_figure.series) {
            QCPAbstractPlottable* marks = addMarks(series);
            marks->setName(
                QFontMetrics(themeFont(plotFontPixels)).elidedText(series.name, Qt::ElideMiddle, room.width() - 60));
            if (!series.name.isEmpty())
                marks->addToLegend(entries);
        }
        for (const Guide& guide : m_figure.guides)
            addGuide(guide);
        for (const Annotation& note : m_figure.annotations)
            addAnnotation(note);
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        build(size());
        QCustomPlot::resizeEvent(event);
    }

private:
    void styleAxis(QCPAxis* axis, const QString& label) const
    {
        axis->setLabel(label);
        axis->setLabelFont(themeFont(plotFontPixels));
        axis->setTickLabelFont(themeFont(plotFontPixels - 1));
        axis->setLabelColor(m_colours->muted);
        axis->setTickLabelColor(m_colours->muted);
        axis->setNumberFormat("g");
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setLabelPadding(5);
        axis->setPadding(2);
    }

    void setUpAxis(QCPAxis* axis, const Axis& wanted, Interval range, QSize room) const
    {
        const bool upright = axis->orientation() == Qt::Vertical;
        const bool named = !wanted.categories.isEmpty();
        const int length =
            std::max(40, upright ? room.height() - 60
                                 : room.width() - (m_figure.y.categories.isEmpty() ? 70 : room.width() / 3));
        styleAxis(axis, QFontMetrics(themeFont(plotFontPixels)).elidedText(wanted.label, Qt::ElideRight, length + 50));
        axis->setVisible(!wanted.hidden);
        axis->setRange(range.low, range.high);
        axis->setRangeReversed(wanted.reversed != (upright && named));
        axis->grid()->setVisible(!named && !wanted.hidden && !m_figure.heatMap);
        axis->grid()->setPen(QPen(m_colours->tint(m_colours->muted, 0.13), 1));
        axis->grid()->setZeroLinePen(QPen(m_colours->tint(m_colours->muted, 0.4), 1));
        if (!named) {
            const int spacing = upright ? 48 : wanted.format == Axis::Format::Date ? 130 : 56;
            axis->setTicker(QSharedPointer<AxisTicker>::create(wanted, length / spacing));
            return;
        }
        axis->setTickLabelColor(m_colours->text);
        const double count = std::max(1.0, range.high - range.low);
        const int step = static_cast<int>(std::ceil(count * (upright ? plotFontPixels - 1 : 36) / length));
        const int widest =
            upright ? std::min(220, room.width() * 36 / 100) : static_cast<int>(length * step / count) - 6;
        const QFontMetrics metrics(axis->tickLabelFont());
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (int place = 0; place < wanted.categories.size(); place += step)
            ticker->addTick(place, metrics.elidedText(wanted.categories[place].simplified(), Qt::ElideMiddle, widest));
        axis->setTicker(ticker);
    }

    QCPLegend* setUpLegend(QSize room)
    {
        const QFont font = themeFont(plotFontPixels);
        std::vector<int> widths;
        for (const Series& series : m_figure.series) {
            if (!series.name.isEmpty())
                widths.push_back(QFontMetrics(font).horizontalAdvance(series.name) + 47);
        }
        const auto count = static_cast<int>(widths.size());
        const int widest = widths.empty() ? 0 : std::ranges::max(widths);
        const bool inside = m_figure.legend != Figure::Legend::Below && widest < room.width() * 0.72 &&
                            count * 19 < room.height() * 0.5;
        QCPLegend* chosen = inside ? legend : m_below;
        for (QCPLegend* one : {legend, m_below}) {
            one->setVisible(one == chosen && count > 0);
            one->setFont(font);
            one->setTextColor(m_colours->text);
            one->setIconSize(24, 12);
            one->setIconTextPadding(9);
            one->setRowSpacing(2);
            one->setColumnSpacing(14);
            one->setBorderPen(inside ? QPen(m_colours->border) : QPen(Qt::NoPen));
            one->setBrush(Ink{&Theme::card}.faded(0.9).in(*m_colours));
            one->setMargins(!one->realVisibility() ? QMargins()
                            : inside               ? QMargins(8, 6, 10, 6)
                                                   : QMargins(0, 4, 0, 0));
        }
        m_below->setWrap(legendColumns(widths, room.width()));
        m_below->setFillOrder(QCPLayoutGrid::foColumnsFirst, false);
        const bool top = m_figure.legend == Figure::Legend::TopLeft || m_figure.legend == Figure::Legend::TopRight;
        const bool left = m_figure.legend == Figure::Legend::TopLeft || m_figure.legend == Figure::Legend::BottomLeft;
        axisRect()->insetLayout()->setInsetAlignment(0, (top ? Qt::AlignTop : Qt::AlignBottom) |
                                                            (left ? Qt::AlignLeft : Qt::AlignRight));
        return chosen;
    }

    QCPAbstractPlottable* addMarks(const Series& series)
    {
        QCPAxis* valueAxis = series.onRightAxis ? yAxis2 : yAxis;
        const QColor colour = series.ink.in(*m_colours);
        if (isBarLike(series)) {
            auto* bars = new BarMarks(xAxis, valueAxis, barsOf(series));
            bars->setBrush(colour);
            return bars;
        }
        QList<double> x(series.x.begin(), series.x.end());
        QList<double> y(series.y.begin(), series.y.end());
        auto* curve = new QCPCurve(xAxis, valueAxis);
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

    void showHeatMap()
    {
        if (m_scale && !m_figure.heatMap) {
            plotLayout()->remove(std::exchange(m_scale, nullptr));
            plotLayout()->simplify();
        }
        if (!m_figure.heatMap)
            return;
        if (!m_scale) {
            m_scale = new QCPColorScale(this);
            plotLayout()->addElement(0, 1, m_scale);
            m_scale->setMarginGroup(QCP::msTop | QCP::msBottom, m_margins);
            m_scale->setBarWidth(8);
            for (QCPAxis* edge : m_scale->axis()->axisRect()->axes())
                styleAxis(edge, {});
        }
        const HeatMap& heat = *m_figure.heatMap;
        styleAxis(m_scale->axis(), heat.label);
        m_scale->axis()->setTicker(QSharedPointer<AxisTicker>::create(Axis(), 4));
        auto* map = new QCPColorMap(xAxis, yAxis);
        // QCPColorMap takes its cell size from the distance between cells, so a lone row or column is doubled.
        const int across = heat.cells.columns() == 1 ? 2 : 1;
        const int down = heat.cells.rows() == 1 ? 2 : 1;
        const auto centres = [](double first, std::size_t count) {
            return count == 1 ? QCPRange(first - 0.25, first + 0.25)
                              : QCPRange(first, first + static_cast<double>(count) - 1);
        };
        map->data()->setSize(static_cast<int>(heat.cells.columns()) * across,
                             static_cast<int>(heat.cells.rows()) * down);
        map->data()->setRange(centres(heat.firstX, heat.cells.columns()), centres(0, heat.cells.rows()));
        for (int row = 0; row < map->data()->valueSize(); ++row) {
            for (int column = 0; column < map->data()->keySize(); ++column)
                map->data()->setCell(column, row, heat.cells(row / down, column / across));
        }
        map->setInterpolate(false);
        m_scale->setGradient(heatGradient(*m_colours, heat.diverging));
        m_scale->setDataRange({heat.minimum, heat.maximum > heat.minimum ? heat.maximum : heat.minimum + 1});
        map->setColorScale(m_scale);
    }

    void addGuide(const Guide& guide)
    {
        auto* line = new QCPItemStraightLine(this);
        const bool upright = guide.orientation == Qt::Vertical;
        const QCPRange along = (upright ? yAxis : xAxis)->range();
        line->point1->setCoords(upright ? QPointF(guide.value, along.lower) : QPointF(along.lower, guide.value));
        line->point2->setCoords(upright ? QPointF(guide.value, along.upper) : QPointF(along.upper, guide.value));
        line->setPen(QPen(guide.ink.in(*m_colours), 1, guide.dash));
    }

    void addAnnotation(const Annotation& note)
    {
        auto* text = new QCPItemText(this);
        text->position->setCoords(note.x, note.y);
        text->setText(note.text);
        text->setPositionAlignment(note.alignment);
        text->setPadding({4, 2, 4, 2});
        text->setFont(themeFont(plotFontPixels - 1));
        text->setColor(note.ink.in(*m_colours));
        text->setClipToAxisRect(false);
    }

    Figure m_figure;
    const Theme* m_colours = &theme();
    QCPLegend* m_below;
    QCPMarginGroup* m_margins;
    QCPColorScale* m_scale = nullptr;
};

PlotCanvas::PlotCanvas(QWidget* parent) : m_plot(new Plot(parent)) {}

QWidget* PlotCanvas::widget() const
{
    return m_plot;
}

void PlotCanvas::setFigure(const Figure& figure, const Theme& colours)
{
    m_plot->setFigure(figure, colours);
}

const Figure& PlotCanvas::figure() const
{
    return m_plot->figure();
}

QPointF PlotCanvas::pixelOf(QPointF point, bool onRightAxis) const
{
    return {m_plot->xAxis->coordToPixel(point.x()),
            (onRightAxis ? m_plot->yAxis2 : m_plot->yAxis)->coordToPixel(point.y())};
}

std::optional<QPointF> PlotCanvas::pointAt(QPointF pixel) const
{
    if (!m_plot->axisRect()->rect().contains(pixel.toPoint()))
        return std::nullopt;
    return QPointF(m_plot->xAxis->pixelToCoord(pixel.x()), m_plot->yAxis->pixelToCoord(pixel.y()));
}

FigurePainter::FigurePainter(QPaintDevice* device)
{
    const auto painter = std::make_shared<QCPPainter>(device);
    painter->setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    m_painter = painter;
}

void FigurePainter::draw(const Figure& figure, const QRectF& area) const
{
    PlotCanvas::Plot plot(nullptr);
    const QSize room = area.size().toSize();
    plot.resize(room);
    plot.setFigure(figure, Theme::light());
    auto* painter = static_cast<QCPPainter*>(m_painter.get());
    painter->save();
    painter->translate(area.topLeft());
    plot.toPainter(painter, room.width(), room.height());
    painter->restore();
}

} // namespace thymus
