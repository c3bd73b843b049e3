#pragma once

#include "widgets/pages/network/network_document.h"
#include "widgets/pages/network/network_scene.h"

#include <QVariantAnimation>
#include <QWidget>

namespace thymus {

/// The canvas: it zooms and pans, and turns clicks, drags and keys into changes of the document.
class NetworkView : public QWidget {
    Q_OBJECT

public:
    explicit NetworkView(NetworkDocument& document);

    const NetworkScene& scene() const { return m_scene; }
    QPoint pixelOf(QPointF point) const;
    /// The dot from which a new arc is dragged.
    QPointF handleOf(std::size_t node) const;
    double scale() const { return m_scale; }

    std::optional<NetworkItem> selected() const { return m_selected; }
    void select(std::optional<NetworkItem> item);
    /// In a free spot, unless one is given.
    void addNode(std::optional<QPointF> centre = {});
    void zoomBy(double factor, std::optional<QPointF> fixedPixel = {});
    /// Shows the whole network, and goes on doing so until the user zooms, pans or edits on the canvas.
    void fit();

signals:
    void selectionChanged();
    /// The user wants to edit the selected node, rather than to observe it.
    void nodeOpened();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    static constexpr double arcHandleRadius = 6;

    enum class Drag { None, Pressed, Pan, Node, Arc };

    void showDocument();
    void animateBeliefs();
    void blendBeliefs(double share);
    QPointF pointOf(QPointF pixel) const { return (pixel - m_origin) / m_scale; }
    std::optional<NetworkItem> itemAtPixel(QPointF pixel) const;
    std::optional<std::size_t> handleAt(QPointF pixel) const;
    void paintHandles(QPainter& painter) const;
    void paintHoveredState(QPainter& painter) const;
    void hover(QPointF pixel);
    QString toolTipText() const;
    void toggleEvidence(std::size_t node, State state);
    void placeNode(std::size_t node, QPointF centre);
    void removeSelected();
    void stepSelection(QPointF direction);

    NetworkDocument& m_document;
    NetworkScene m_scene;
    double m_scale = 1;
    QPointF m_origin;
    bool m_keepsFitted = true;

    std::optional<NetworkItem> m_selected;
    std::optional<NetworkItem> m_hovered;
    State m_hoveredState = unknownState;
    Drag m_drag = Drag::None;
    QPointF m_pressPixel;
    QPointF m_lastPixel;

    QVariantAnimation m_animation;
    std::vector<std::vector<double>> m_animationStart;
};

} // namespace thymus
