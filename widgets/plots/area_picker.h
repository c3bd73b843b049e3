#pragma once

#include <QObject>
#include <QRectF>

#include <optional>

class QRubberBand;

namespace thymus {

class PlotCanvas;

/// Lets the user pick an area of a plot, by a click or by dragging a rectangle. It belongs to the plot's widget.
class AreaPicker : public QObject {
    Q_OBJECT

public:
    explicit AreaPicker(const PlotCanvas& canvas);

    /// Also removes the rectangle, which stays on show after a pick.
    void setActive(bool active);

signals:
    /// In axis units.
    void picked(const QRectF& area);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    const PlotCanvas& m_canvas;
    QRubberBand* m_band;
    bool m_active = false;
    /// The pixel where the button went down.
    std::optional<QPointF> m_start;
};

} // namespace thymus
