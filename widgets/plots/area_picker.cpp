#include "widgets/plots/area_picker.h"

#include "widgets/plots/figure_geometry.h"
#include "widgets/plots/plot_canvas.h"

#include <QMouseEvent>
#include <QRubberBand>

#include <cmath>

namespace thymus {

AreaPicker::AreaPicker(const PlotCanvas& canvas)
    : QObject(canvas.widget()), m_canvas(canvas), m_band(new QRubberBand(QRubberBand::Rectangle, canvas.widget()))
{
    canvas.widget()->installEventFilter(this);
}

void AreaPicker::setActive(bool active)
{
    m_active = active;
    m_start.reset();
    m_band->hide();
    m_canvas.widget()->setCursor(active ? Qt::CrossCursor : Qt::ArrowCursor);
}

bool AreaPicker::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        m_band->hide();
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (!m_active || mouse == nullptr)
        return false;
    if (event->type() == QEvent::MouseButtonPress && mouse->button() == Qt::LeftButton)
        m_start = mouse->position();
    if (!m_start)
        return false;
    constexpr double dotRadius = 4;
    const QRectF pixels =
        QRectF(*m_start, mouse->position()).normalized().adjusted(-dotRadius, -dotRadius, dotRadius, dotRadius);
    m_band->setGeometry(pixels.toRect());
    m_band->show();
    if (event->type() != QEvent::MouseButtonRelease)
        return false;

    m_start.reset();
    // The rectangle may reach beyond the axes, where `pointAt` has no answer.
    const FigureRanges ranges = rangesOf(m_canvas.figure());
    const QPointF low = m_canvas.pixelOf({ranges.x.low, ranges.y.low});
    const QPointF high = m_canvas.pixelOf({ranges.x.high, ranges.y.high});
    const auto inAxisUnits = [&](QPointF pixel) {
        return QPointF(std::lerp(ranges.x.low, ranges.x.high, (pixel.x() - low.x()) / (high.x() - low.x())),
                       std::lerp(ranges.y.low, ranges.y.high, (pixel.y() - low.y()) / (high.y() - low.y())));
    };
    picked(QRectF(inAxisUnits(pixels.topLeft()), inAxisUnits(pixels.bottomRight())).normalized());
    return false;
}

} // namespace thymus
