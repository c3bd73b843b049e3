#pragma once

#include "widgets/plots/figure.h"

#include <QPointF>

class QPainter;
class QWidget;

// The only door to QCustomPlot, whose header is slow to compile.
namespace thymus {

/// A widget that draws a figure's axes, marks and legend, without its title.
class PlotCanvas {
public:
    /// The widget belongs to `parent`, which must outlive the canvas.
    explicit PlotCanvas(QWidget* parent);

    QWidget* widget() const;
    void setFigure(const Figure& figure, const Theme& colours);
    const Figure& figure() const;

    QPointF pixelOf(QPointF point, bool onRightAxis = false) const;
    /// None outside the axes.
    std::optional<QPointF> pointAt(QPointF pixel) const;

    class Plot;

private:
    Plot* m_plot;
};

/// As vectors and in the light theme, on any device and from any thread.
void drawFigure(QPainter& painter, const Figure& figure, const QRectF& area);

} // namespace thymus
