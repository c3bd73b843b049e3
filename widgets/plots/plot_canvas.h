#pragma once

#include "widgets/plots/figure.h"

#include <QPointF>

#include <memory>

class QPaintDevice;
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

/// A painter that can also draw figures, as vectors and in the light theme, on any device. UI thread only.
class FigurePainter {
public:
    explicit FigurePainter(QPaintDevice* device);

    QPainter& painter() const { return *m_painter; }
    void draw(const Figure& figure, const QRectF& area) const;

private:
    std::shared_ptr<QPainter> m_painter;
};

} // namespace thymus
