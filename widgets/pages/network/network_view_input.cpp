// What NetworkView does with clicks, drags and keys.

#include "widgets/pages/network/network_view.h"

#include "core/network/editing.h"
#include "widgets/forms/parts.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>

#include <algorithm>
#include <map>
#include <utility>

namespace thymus {
namespace {

constexpr double canvasZoomStep = 1.25;

std::optional<QPointF> directionOfKey(int key)
{
    static const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    return directions.contains(key) ? std::optional(directions.at(key)) : std::nullopt;
}

} // namespace

void NetworkView::addNode(std::optional<QPointF> centre)
{
    const Network& network = m_document.network();
    const QPointF place = centre.value_or(
        network.nodes.empty() ? QPointF()
                              : QPointF(m_scene.bounds().right() + 90, m_scene.card(network.size() - 1).center().y()));
    std::string name;
    for (std::size_t number = network.size() + 1;
         name.empty() || std::ranges::count(network.nodes, name, &NetworkNode::name) > 0; ++number)
        name = tr("Node %1").arg(number).toStdString();
    const NetworkNode node{.name = name,
                           .states = {tr("no").toStdString(), tr("yes").toStdString()},
                           .position = Point{place.x(), place.y()}};
    m_keepsFitted = !centre;
    if (m_document.edit(tr("Add a node"), [&](Network edited) { return withNode(std::move(edited), node); })) {
        select(NetworkItem{m_document.network().size() - 1});
        nodeOpened();
    }
}

void NetworkView::placeNode(std::size_t node, QPointF centre)
{
    m_keepsFitted = false;
    const auto bounded = [](double value) {
        return std::round(std::clamp(value, -maxCoordinate / 2, maxCoordinate / 2));
    };
    m_document.edit(tr("Move a node"), [&](Network network) {
        network.nodes[node].position = Point{bounded(centre.x()), bounded(centre.y())};
        return network;
    });
}

void NetworkView::toggleEvidence(std::size_t node, State state)
{
    if (state == unknownState)
        nodeOpened();
    else if (state < std::ssize(m_document.network().nodes[node].states))
        m_document.observeState(node, m_document.evidence()[node] == state ? unknownState : state);
}

void NetworkView::removeSelected()
{
    if (m_selected && m_selected->parent)
        m_document.removeArc(*m_selected->parent, m_selected->node);
    else if (m_selected)
        m_document.removeNode(m_selected->node);
}

void NetworkView::stepSelection(QPointF direction)
{
    std::optional<std::size_t> next;
    double least = HUGE_VAL;
    for (std::size_t node = 0; node < m_scene.network().size(); ++node) {
        const QPointF way =
            m_selected ? m_scene.card(node).center() - m_scene.card(m_selected->node).center() : direction;
        const double ahead = QPointF::dotProduct(way, direction);
        const double cost = ahead + 2 * (way - ahead * direction).manhattanLength();
        if (ahead > 0 && cost < least) {
            least = cost;
            next = node;
        }
    }
    if (!next)
        return;
    select(NetworkItem{*next});
    if (!QRectF(pointOf({}), pointOf(rect().bottomRight())).contains(m_scene.card(*next)))
        m_origin = QRectF(rect()).center() - m_scene.card(*next).center() * m_scale;
}

std::optional<NetworkItem> NetworkView::itemAtPixel(QPointF pixel) const
{
    return m_scene.itemAt(pointOf(pixel), 5 / m_scale);
}

std::optional<std::size_t> NetworkView::handleAt(QPointF pixel) const
{
    for (std::size_t node = 0; node < m_scene.network().size(); ++node) {
        if (QLineF(pixelOf(handleOf(node)), pixel).length() <= std::min(arcHandleRadius + 4, 30 * m_scale))
            return node;
    }
    return std::nullopt;
}

void NetworkView::hover(QPointF pixel)
{
    const std::optional<std::size_t> handle = m_drag == Drag::None ? handleAt(pixel) : std::nullopt;
    const auto item = handle ? NetworkItem{*handle} : itemAtPixel(pixel);
    const State state = item && !item->parent && !handle && m_drag == Drag::None
                            ? m_scene.stateAt(item->node, pointOf(pixel))
                            : unknownState;
    setCursor(handle || m_drag == Drag::Arc ? Qt::CrossCursor
              : state != unknownState       ? Qt::PointingHandCursor
                                            : Qt::ArrowCursor);
    if (item != m_hovered || state != m_hoveredState)
        update();
    m_hovered = item;
    m_hoveredState = state;
}

void NetworkView::mousePressEvent(QMouseEvent* event)
{
    m_pressPixel = m_lastPixel = event->position();
    const std::optional<std::size_t> handle = handleAt(m_pressPixel);
    if (event->button() == Qt::MiddleButton) {
        m_drag = Drag::Pan;
        return;
    }
    select(handle ? NetworkItem{*handle} : itemAtPixel(m_pressPixel));
    m_drag = event->button() != Qt::LeftButton ? Drag::None : handle ? Drag::Arc : Drag::Pressed;
}

void NetworkView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_drag == Drag::Pressed) {
        if ((event->position() - m_pressPixel).manhattanLength() < QApplication::startDragDistance())
            return;
        m_drag = m_selected && !m_selected->parent ? Drag::Node : Drag::Pan;
    }
    const QPointF step = event->position() - std::exchange(m_lastPixel, event->position());
    if (m_drag == Drag::Pan) {
        m_origin += step;
        m_keepsFitted = false;
    } else if (m_drag == Drag::Node) {
        m_scene.moveNode(m_selected->node, m_scene.card(m_selected->node).center() + step / m_scale);
    } else {
        hover(event->position());
    }
    if (m_drag != Drag::None)
        update();
}

void NetworkView::mouseReleaseEvent(QMouseEvent* event)
{
    const Drag drag = std::exchange(m_drag, Drag::None);
    const auto target = itemAtPixel(event->position());
    if (drag == Drag::Node)
        placeNode(m_selected->node, m_scene.card(m_selected->node).center());
    else if (drag == Drag::Arc && target && !target->parent && target != m_selected)
        m_document.addArc(m_selected->node, target->node);
    else if (drag == Drag::Pressed && target && !target->parent)
        toggleEvidence(target->node, m_scene.stateAt(target->node, pointOf(event->position())));
    hover(event->position());
    update();
}

void NetworkView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && !itemAtPixel(event->position()) && !handleAt(event->position()))
        addNode(pointOf(event->position()));
    else
        mousePressEvent(event);
}

void NetworkView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&m_document, &NetworkDocument::changed, menu, &QMenu::close);
    if (!m_selected)
        menu->addAction(tr("Add a node here"), this, [this, place = pointOf(event->pos())] { addNode(place); });
    else
        menu->addAction(m_selected->parent ? tr("Remove the arc") : tr("Remove the node"), this,
                        &NetworkView::removeSelected);
    if (m_selected && m_selected->parent) {
        menu->addAction(tr("Reverse the arc"), this, [this, arc = *m_selected] {
            m_document.edit(tr("Reverse an arc"), [&](Network network) {
                return withArc(withoutArc(std::move(network), *arc.parent, arc.node), arc.node, *arc.parent);
            });
        });
    }
    menu->popup(event->globalPos());
}

void NetworkView::wheelEvent(QWheelEvent* event)
{
    zoomBy(std::pow(canvasZoomStep, event->angleDelta().y() / 160.0), event->position());
}

void NetworkView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const bool onNode = m_selected && !m_selected->parent;
    m_drag = Drag::None;
    if (const auto direction = directionOfKey(key);
        direction && onNode && event->modifiers().testFlag(Qt::ShiftModifier))
        placeNode(m_selected->node, m_scene.card(m_selected->node).center() + *direction * 24);
    else if (direction)
        stepSelection(*direction);
    else if (key >= Qt::Key_1 && key <= Qt::Key_9 && onNode)
        toggleEvidence(m_selected->node, static_cast<State>(key - Qt::Key_1));
    else if (key == Qt::Key_Delete || key == Qt::Key_Backspace)
        removeSelected();
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        zoomBy(key == Qt::Key_Minus ? 1 / canvasZoomStep : canvasZoomStep);
    else if (key == Qt::Key_0)
        fit();
    else if (key == Qt::Key_Escape)
        select(std::nullopt);
    else
        QWidget::keyPressEvent(event);
}

} // namespace thymus
