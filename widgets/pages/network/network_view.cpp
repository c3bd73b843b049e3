#include "widgets/pages/network/network_view.h"

#include "core/network/editing.h"
#include "widgets/forms/parts.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace thymus {
namespace {

constexpr double arcHandleRadius = 6;
constexpr double canvasZoomStep = 1.25;

std::optional<QPointF> directionOfKey(int key)
{
    static const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    return directions.contains(key) ? std::optional(directions.at(key)) : std::nullopt;
}

} // namespace

NetworkView::NetworkView(NetworkDocument& document) : m_document(document)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 160);
    setAccessibleName(tr("Network graph"));
    setAccessibleDescription(tr("Arrow keys choose a node, and with Shift move it. Digits observe a state, Delete "
                                "removes, plus and minus zoom."));
    m_glide.setDuration(180);
    m_glide.setStartValue(0.0);
    m_glide.setEndValue(1.0);
    m_glide.setEasingCurve(QEasingCurve::OutCubic);
    connect(&m_glide, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { blendBeliefs(share.toDouble()); });
    connect(&document, &NetworkDocument::changed, this, &NetworkView::showDocument);
    connect(&document, &NetworkDocument::beliefsChanged, this, &NetworkView::glideToBeliefs);
}

void NetworkView::showDocument()
{
    const Network& network = m_document.network();
    if (&m_scene.network() != &network) {
        const bool sameNodes = m_scene.network().size() == network.size();
        m_glide.stop();
        m_scene.setNetwork(m_document.sharedNetwork());
        m_scene.marks().beliefs = m_document.beliefs().nodes;
        m_hovered.reset();
        m_drag = Drag::None;
        if (m_selected &&
            (!sameNodes || (m_selected->parent &&
                            std::ranges::count(network.nodes[m_selected->node].parents, *m_selected->parent) == 0)))
            select(std::nullopt);
        if (m_keepsFitted || !m_scene.bounds().intersects({pointOf({}), pointOf(rect().bottomRight())}))
            fit();
    }
    m_scene.marks().evidence = m_document.evidence();
    m_scene.marks().hidden = m_document.hidden();
    const bool anyEvidence =
        std::ranges::any_of(m_document.evidence(), [](State state) { return state != unknownState; });
    m_scene.marks().priors = anyEvidence ? m_document.priors().nodes : Beliefs().nodes;
    update();
}

void NetworkView::glideToBeliefs()
{
    showDocument();
    m_glide.stop();
    m_glideStart = m_scene.marks().beliefs;
    if (m_glideStart.empty() || m_document.beliefs().nodes.empty())
        blendBeliefs(1);
    else
        m_glide.start();
}

void NetworkView::blendBeliefs(double share)
{
    auto& beliefs = m_scene.marks().beliefs = m_document.beliefs().nodes;
    for (std::size_t node = 0; share < 1 && node < beliefs.size(); ++node) {
        for (std::size_t state = 0; state < beliefs[node].size(); ++state)
            beliefs[node][state] = std::lerp(m_glideStart[node][state], beliefs[node][state], share);
    }
    update();
}

QPoint NetworkView::pixelOf(QPointF point) const
{
    return (point * m_scale + m_origin).toPoint();
}

QPointF NetworkView::handleOf(std::size_t node) const
{
    return {m_scene.card(node).right(), m_scene.card(node).top() + 14};
}

void NetworkView::select(std::optional<NetworkItem> item)
{
    if (std::exchange(m_selected, item) != item)
        selectionChanged();
    update();
}

void NetworkView::fit()
{
    const QRectF area = m_scene.bounds();
    m_scale = std::min({width() / area.width(), height() / area.height(), 1.25});
    m_origin = QRectF(rect()).center() - area.center() * m_scale;
    m_keepsFitted = true;
    update();
}

void NetworkView::zoomBy(double factor, std::optional<QPointF> fixedPixel)
{
    const QPointF pixel = fixedPixel.value_or(QRectF(rect()).center());
    const QPointF point = pointOf(pixel);
    m_scale = std::clamp(m_scale * factor, std::min(m_scale, 0.1), 4.0);
    m_origin = pixel - point * m_scale;
    m_keepsFitted = false;
    update();
}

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

QString NetworkView::toolTipText() const
{
    if (!m_hovered)
        return {};
    const NetworkNode& node = m_scene.network().nodes[m_hovered->node];
    if (m_hovered->parent)
        return qt(m_scene.network().nodes[*m_hovered->parent].name + " → " + node.name);
    QStringList lines{qt(node.name)};
    const auto& beliefs = m_document.beliefs().nodes;
    for (std::size_t state = 0; !beliefs.empty() && state < std::min<std::size_t>(node.states.size(), 25); ++state)
        lines << qt(node.states[state]) + ": " + QLocale().toString(beliefs[m_hovered->node][state], 'g', 4);
    return lines.join('\n');
}

bool NetworkView::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(toolTipText()), this);
        return true;
    }
    if (event->type() == QEvent::Leave && m_drag == Drag::None) {
        m_hovered.reset();
        update();
    }
    return QWidget::event(event);
}

void NetworkView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(hasFocus() && !m_selected ? theme().tint(theme().accent, 0.5) : theme().border, 1));
    painter.setBrush(theme().window);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    if (m_scene.network().nodes.empty()) {
        painter.setPen(theme().muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("Double-click to add a node."));
    }
    painter.setClipRect(rect().adjusted(1, 1, -1, -1));
    painter.setTransform(QTransform(m_scale, 0, 0, m_scale, m_origin.x(), m_origin.y()));
    m_scene.paint(painter, theme(),
                  {m_scale, QRectF(pointOf({}), pointOf(rect().bottomRight())), m_selected, m_hovered, m_hoveredState});

    painter.resetTransform();
    paintHandles(painter);
    if (m_hovered && m_hoveredState != unknownState && m_scale < NetworkScene::smallPrintScale)
        paintHoveredState(painter);
}

void NetworkView::paintHoveredState(QPainter& painter) const
{
    QString text = qt(m_scene.network().nodes[m_hovered->node].states[m_hoveredState]).left(40);
    if (const auto& beliefs = m_scene.marks().beliefs; !beliefs.empty())
        text += "   " + beliefText(beliefs[m_hovered->node][m_hoveredState]);
    const QRectF row = m_scene.stateRow(m_hovered->node, m_hoveredState);
    painter.setFont(themeFont(12));
    QRect label(pixelOf({row.right(), row.center().y()}) + QPoint(14, -11),
                QSize(painter.fontMetrics().horizontalAdvance(text) + 16, 22));
    if (label.right() >= width())
        label.moveRight(pixelOf(row.topLeft()).x() - 8);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().text);
    painter.drawRoundedRect(label, 5, 5);
    painter.setPen(theme().card);
    painter.drawText(label, Qt::AlignCenter | Qt::TextSingleLine, text);
}

void NetworkView::paintHandles(QPainter& painter) const
{
    if (m_drag == Drag::Arc) {
        painter.setPen(QPen(theme().accent, 2, Qt::DashLine));
        painter.drawLine(pixelOf(handleOf(m_selected->node)), m_lastPixel);
    }
    for (const auto& item : {m_selected, m_hovered}) {
        if (!item || item->parent)
            continue;
        const QPointF centre = pixelOf(handleOf(item->node));
        painter.setPen(QPen(theme().card, 1.5));
        painter.setBrush(theme().accent);
        painter.drawEllipse(centre, arcHandleRadius + 1, arcHandleRadius + 1);
        painter.setPen(QPen(theme().onAccent, 1.4));
        painter.drawLine(centre - QPointF(3, 0), centre + QPointF(3, 0));
        painter.drawLine(centre - QPointF(0, 3), centre + QPointF(0, 3));
    }
}

void NetworkView::resizeEvent(QResizeEvent* /*event*/)
{
    if (m_keepsFitted)
        fit();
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
