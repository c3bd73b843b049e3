#include "widgets/pages/network/network_view.h"

#include "widgets/forms/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace thymus {

NetworkView::NetworkView(NetworkDocument& document) : m_document(document)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 160);
    setAccessibleName(tr("Network graph"));
    setAccessibleDescription(tr("Arrow keys choose a node, and with Shift move it. Digits observe a state, Delete "
                                "removes, plus and minus zoom."));
    m_animation.setDuration(180);
    m_animation.setStartValue(0.0);
    m_animation.setEndValue(1.0);
    m_animation.setEasingCurve(QEasingCurve::OutCubic);
    connect(&m_animation, &QVariantAnimation::valueChanged, this,
            [this](const QVariant& share) { blendBeliefs(share.toDouble()); });
    connect(&document, &NetworkDocument::changed, this, &NetworkView::showDocument);
    connect(&document, &NetworkDocument::beliefsChanged, this, &NetworkView::animateBeliefs);
}

void NetworkView::showDocument()
{
    const Network& network = m_document.network();
    if (&m_scene.network() != &network) {
        const bool sameNodes = m_scene.network().size() == network.size();
        m_animation.stop();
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

void NetworkView::animateBeliefs()
{
    showDocument();
    m_animation.stop();
    m_animationStart = m_scene.marks().beliefs;
    if (m_animationStart.empty() || m_document.beliefs().nodes.empty())
        blendBeliefs(1);
    else
        m_animation.start();
}

void NetworkView::blendBeliefs(double share)
{
    auto& beliefs = m_scene.marks().beliefs = m_document.beliefs().nodes;
    for (std::size_t node = 0; share < 1 && node < beliefs.size(); ++node) {
        for (std::size_t state = 0; state < beliefs[node].size(); ++state)
            beliefs[node][state] = std::lerp(m_animationStart[node][state], beliefs[node][state], share);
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
        lines << qt(node.states[state]) + ": " + QString::number(beliefs[m_hovered->node][state], 'g', 4);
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

} // namespace thymus
