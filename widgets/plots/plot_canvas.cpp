#include "widgets/plots/plot_canvas.h"

#include "widgets/plots/figure_geometry.h"
#include "widgets/plots/greyscale.h"
#include "widgets/plots/plot_marks.h"
#include "widgets/theme/short_labels.h"
#include "widgets/workspace/job.h"

#include <qcustomplot.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <QPicture>

namespace thymus {
namespace {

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
        connect(this, &QCustomPlot::afterLayout, this, &Plot::fitAxisTitles);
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
        QStringList names;
        for (const Series& series : m_figure.series)
            names << series.name;
        names = elidedApart(names, QFontMetrics(m_figure.print.fontOf(plotFontPixels)), room.width() - 60);
        for (const Series& series : m_figure.series) {
            QCPAbstractPlottable* marks = addSeriesMarks(*this, series, *m_colours, m_figure.print);
            marks->setLayer(series.onTop ? "axes" : "main");
            marks->setName(names.takeFirst());
            if (!series.name.isEmpty())
                marks->addToLegend(entries);
        }
        for (const Guide& guide : m_figure.guides)
            addGuideLine(*this, guide, *m_colours);
        addAnnotations(*this, m_figure.annotations, *m_colours, m_figure.print);
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        build(size());
        QCustomPlot::resizeEvent(event);
    }

private:
    /// A title is centred on its axis, which the legend and the tick labels push away from the middle.
    void fitAxisTitles()
    {
        const auto fit = [](QCPAxis* axis, const QString& title, int centre, int length) {
            const int room = 2 * std::min(centre, length - centre) - 4;
            const QString fitted = QFontMetrics(axis->labelFont()).elidedText(title, Qt::ElideRight, room);
            // An empty title would change the margins that were just laid out.
            if (!fitted.isEmpty())
                axis->setLabel(fitted);
        };
        const QPoint centre = axisRect()->center();
        fit(xAxis, m_figure.x.label, centre.x(), viewport().width());
        fit(yAxis, m_figure.y.label, centre.y(), viewport().height());
        fit(yAxis2, m_figure.rightY.label, centre.y(), viewport().height());
    }

    void styleAxis(QCPAxis* axis, const QString& label) const
    {
        axis->setLabel(label);
        axis->setLabelFont(m_figure.print.fontOf(plotFontPixels));
        axis->setTickLabelFont(m_figure.print.fontOf(plotFontPixels - 1));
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
        styleAxis(axis, wanted.label);
        axis->setVisible(!wanted.hidden);
        axis->setTickLabelRotation(0);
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
        const auto isTooWide = [&, metrics = QFontMetrics(axis->tickLabelFont())](const QString& name) {
            return metrics.horizontalAdvance(name) > length / count - 6;
        };
        const bool slanted = !upright && m_figure.heatMap && std::ranges::any_of(wanted.categories, isTooWide);
        const int step = static_cast<int>(std::ceil(count *
                                                    (upright   ? plotFontPixels - 1
                                                     : slanted ? 20
                                                               : 36) /
                                                    length));
        const int widest = upright   ? std::min(220, room.width() * 36 / 100)
                           : slanted ? std::min(140, room.height() * 36 / 100)
                                     : static_cast<int>(length * step / count) - 6;
        axis->setTickLabelRotation(slanted ? -35 : 0);
        QStringList names;
        for (int place = 0; place < wanted.categories.size(); place += step)
            names << wanted.categories[place].simplified();
        names = elidedApart(names, QFontMetrics(axis->tickLabelFont()), widest);
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (int shown = 0; shown < names.size(); ++shown)
            ticker->addTick(shown * step, names[shown]);
        axis->setTicker(ticker);
    }

    QCPLegend* setUpLegend(QSize room)
    {
        const QFont font = m_figure.print.fontOf(plotFontPixels);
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

    void showHeatMap()
    {
        const bool hasScale = m_figure.heatMap && m_figure.heatMap->texts.isEmpty();
        if (m_scale && !hasScale) {
            plotLayout()->remove(std::exchange(m_scale, nullptr));
            plotLayout()->simplify();
        }
        if (m_figure.heatMap && !hasScale)
            addHeatTiles(*this, *m_figure.heatMap, *m_colours, m_figure.print);
        if (!hasScale)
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
        addHeatCells(*this, heat, *m_scale, *m_colours, m_figure.print);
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

void drawFigure(QPainter& painter, const Figure& figure, const QRectF& area)
{
    // Only the UI thread may lay out a plot. Turning the record into pixels or PDF takes far longer.
    QPicture record;
    // A larger font is a smaller figure, magnified, so that all that depends on the font grows with it.
    const double scale = figure.print.points / PrintStyle::usualPoints;
    runOnUiThread([&] {
        PlotCanvas::Plot plot(nullptr);
        const QSize room = (area.size() / scale).toSize();
        plot.resize(room);
        if (figure.print.greyscale)
            plot.setFigure(inGreyscale(figure), greyTheme());
        else
            plot.setFigure(figure, Theme::light());
        QCPPainter recorder(&record);
        recorder.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
        // A picture plays text from left to right, and would otherwise turn the brackets of Arabic or Hebrew lines.
        recorder.setLayoutDirection(Qt::LeftToRight);
        plot.toPainter(&recorder, room.width(), room.height());
    });
    painter.save();
    painter.translate(area.topLeft());
    painter.scale(scale, scale);
    // A picture plays at the size that it had on the screen, in inches; ours is in the device's own pixels.
    painter.scale(static_cast<double>(record.logicalDpiX()) / painter.device()->logicalDpiX(),
                  static_cast<double>(record.logicalDpiY()) / painter.device()->logicalDpiY());
    record.play(&painter);
    painter.restore();
}

} // namespace thymus
