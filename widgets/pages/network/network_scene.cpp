#include "widgets/pages/network/network_scene.h"

#include "core/network/layout.h"
#include "core/network/routing.h"
#include "widgets/forms/parts.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace thymus {
namespace {

constexpr double leastCardWidth = 144;
constexpr double mostCardWidth = 204;
constexpr double nodeHeaderHeight = 25;
constexpr double stateRowHeight = 18;
constexpr double nodeCardPadding = 4;
constexpr double nodeCardRadius = 7;
constexpr std::size_t mostStateRows = 10;

/// If there are too many states, the last row says how many more.
std::size_t statesOnCard(const NetworkNode& node)
{
    return node.states.size() <= mostStateRows ? node.states.size() : mostStateRows - 1;
}

Size nodeCardSize(const NetworkNode& node)
{
    const auto rows = static_cast<double>(std::min(node.states.size(), mostStateRows));
    // From the lengths of the names, and not their fonts, so that a layout is the same on every machine.
    double width = 16 + 15 * static_cast<double>(node.name.size());
    for (const std::string& state : std::span(node.states).first(statesOnCard(node)))
        width = std::max(width, 60 + 5.8 * static_cast<double>(state.size()));
    return {std::round(std::clamp(width, leastCardWidth, mostCardWidth)),
            nodeHeaderHeight + rows * stateRowHeight + 2 * nodeCardPadding};
}

QRectF nodeCardAt(const NetworkNode& node, double spread = 1)
{
    QRectF card(0, 0, nodeCardSize(node).width, nodeCardSize(node).height);
    card.moveCenter(QPointF(node.position->x, node.position->y) * spread);
    return card;
}

/// A polyline with its corners rounded.
QPainterPath arcCurve(const QPolygonF& points)
{
    QPainterPath path(points.front());
    const auto toward = [&](qsizetype from, qsizetype to) {
        constexpr double radius = 22;
        const QLineF line(points[from], points[to]);
        const double share = to == 0 || to == points.size() - 1 ? 1 : 0.5;
        return line.pointAt(std::min(share, radius / std::max(line.length(), 1e-9)));
    };
    for (qsizetype corner = 1; corner + 1 < points.size(); ++corner) {
        path.lineTo(toward(corner, corner - 1));
        path.quadTo(points[corner], toward(corner, corner + 1));
    }
    return path;
}

void drawFitted(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text)
{
    const QString fitted = QFontMetricsF(painter.font()).elidedText(text, Qt::ElideRight, area.width());
    painter.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     fitted);
}

/// Without hinting, text keeps its width at every zoom.
QFont sceneFont(double pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font = themeFont(qRound(pixels), weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

} // namespace

QString beliefText(double chance)
{
    const double percent = 100 * chance;
    if (percent > 0 && percent < 0.05)
        return "<0.1%";
    if (percent < 100 && percent >= 99.95)
        return ">99.9%";
    return QString::number(percent, 'f', percent == 0 || percent == 100 ? 0 : 1) + '%';
}

void NetworkScene::setNetwork(std::shared_ptr<const Network> network)
{
    m_network = std::move(network);
    m_marks = {};
    m_cards.clear();
    for (const NetworkNode& node : m_network->nodes)
        m_cards.push_back(nodeCardAt(node));
    route();
}

void NetworkScene::moveNode(std::size_t node, QPointF centre)
{
    m_cards[node].moveCenter(centre);
    route();
}

void NetworkScene::route()
{
    std::vector<Box> boxes;
    boxes.reserve(m_cards.size());
    for (const QRectF& card : m_cards)
        boxes.push_back({card.left(), card.top(), card.right(), card.bottom()});
    m_arcs.clear();
    for (const ArcRoute& route : routeArcs(m_network->arcs(), boxes)) {
        QPolygonF points;
        for (const Point& point : route.points)
            points << QPointF(point.x, point.y);
        constexpr double headLength = 7;
        const QPointF tip = points.back();
        const QLineF back = QLineF(tip, points[points.size() - 2]).unitVector();
        const QPointF wing = QPointF(back.dy(), -back.dx()) * 3.8;
        points.back() = back.pointAt(headLength);
        m_arcs.push_back(
            {{route.child, route.parent}, arcCurve(points), {tip, points.back() + wing, points.back() - wing}});
    }
}

QRectF NetworkScene::stateRow(std::size_t node, std::size_t state) const
{
    const double top =
        m_cards[node].top() + nodeHeaderHeight + nodeCardPadding + static_cast<double>(state) * stateRowHeight;
    return {m_cards[node].left() + nodeCardPadding, top, m_cards[node].width() - 2 * nodeCardPadding, stateRowHeight};
}

QRectF NetworkScene::bounds() const
{
    QRectF all;
    for (const QRectF& card : m_cards)
        all |= card;
    for (const Arc& arc : m_arcs)
        all |= arc.path.controlPointRect();
    return all.adjusted(-14, -14, 14, 14);
}

std::optional<NetworkItem> NetworkScene::itemAt(QPointF point, double reach) const
{
    for (std::size_t node = m_cards.size(); node-- > 0;) {
        if (m_cards[node].contains(point))
            return NetworkItem{node};
    }
    QPainterPathStroker stroker;
    stroker.setWidth(2 * reach);
    for (const Arc& arc : m_arcs) {
        if (arc.path.controlPointRect().adjusted(-reach, -reach, reach, reach).contains(point) &&
            stroker.createStroke(arc.path).contains(point))
            return arc.item;
    }
    return std::nullopt;
}

State NetworkScene::stateAt(std::size_t node, QPointF point) const
{
    for (std::size_t state = 0; state < statesOnCard(m_network->nodes[node]); ++state) {
        if (stateRow(node, state).contains(point))
            return static_cast<State>(state);
    }
    return unknownState;
}

bool NetworkScene::isObserved(std::size_t node) const
{
    return !m_marks.evidence.empty() && m_marks.evidence[node] != unknownState;
}

void NetworkScene::paintState(QPainter& painter, const Theme& colours, const QRectF& row, std::size_t node,
                              std::size_t state, bool withText) const
{
    const QRectF track = row.adjusted(0, 1, 0, -1);
    const bool known = !m_marks.beliefs.empty();
    const double chance = known ? m_marks.beliefs[node][state] : 0;
    const QColor ink = isObserved(node) ? colours.warning : colours.accent;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.tint(colours.muted, 0.07));
    painter.drawRoundedRect(track, 3, 3);
    painter.setBrush(colours.tint(ink, !withText ? 0.7 : colours.dark ? 0.45 : 0.3));
    painter.drawRoundedRect(QRectF(track.topLeft(), QSizeF(track.width() * chance, track.height())), 3, 3);
    if (!withText)
        return;
    if (known && !m_marks.priors.empty() && !isObserved(node)) {
        const QPointF foot(track.left() +
                               std::clamp(track.width() * m_marks.priors[node][state], 3.0, track.width() - 3),
                           track.bottom());
        painter.setBrush(colours.accent);
        painter.drawPolygon(QPolygonF{foot + QPointF(0, -3.5), foot + QPointF(3, 0), foot + QPointF(-3, 0)});
    }
    const bool given = isObserved(node) && std::cmp_equal(m_marks.evidence[node], state);
    painter.setFont(sceneFont(11, given ? QFont::Medium : QFont::Normal));
    painter.setPen(isObserved(node) && !given ? colours.muted : colours.text);
    drawFitted(painter, track.adjusted(5, 0, -44, 0), Qt::AlignLeft, qt(m_network->nodes[node].states[state]));
    drawFitted(painter, track.adjusted(0, 0, -5, 0), Qt::AlignRight, known ? beliefText(chance) : "–");
}

void NetworkScene::paintCard(QPainter& painter, const Theme& colours, const Focus& focus, std::size_t node) const
{
    const NetworkNode& described = m_network->nodes[node];
    const QRectF& card = m_cards[node];
    const bool hidden = !m_marks.hidden.empty() && m_marks.hidden[node];
    const bool selected = focus.selected == NetworkItem{node};
    const bool close = focus.scale >= smallPrintScale;
    const double hair = std::max(1.0, 1 / focus.scale);
    painter.setPen(Qt::NoPen);
    painter.setBrush(selected ? colours.tint(colours.accent, 0.22) : QColor(0, 0, 0, colours.dark ? 60 : 14));
    const QRectF halo = selected ? card.adjusted(-4, -4, 4, 4) : card.adjusted(-0.5, 1, 0.5, 2.5);
    painter.drawRoundedRect(halo, nodeCardRadius + (selected ? 4 : 1), nodeCardRadius + (selected ? 4 : 1));
    const QColor edge = selected           ? colours.accent
                        : isObserved(node) ? colours.warning
                                           : colours.tint(colours.muted, hidden ? 1 : 0.45);
    QPen outline(edge, hair * (hidden || selected || isObserved(node) ? 1.4 : 1));
    if (hidden)
        outline.setDashPattern({3.5, 3});
    painter.setPen(outline);
    painter.setBrush(colours.card);
    painter.drawRoundedRect(card, nodeCardRadius, nodeCardRadius);

    // Far out the name takes room from the bars, which no longer carry text.
    const double grown = close ? 0 : std::min(card.height() * 0.5 - nodeHeaderHeight, 8.0);
    QRectF header(card.left() + 8, card.top() + 2, card.width() - 16, nodeHeaderHeight + std::max(grown, 0.0));
    if (hidden && close) {
        painter.setFont(sceneFont(10));
        painter.setPen(colours.muted);
        drawFitted(painter, header, Qt::AlignRight, QObject::tr("hidden"));
        header.setWidth(header.width() - QFontMetricsF(painter.font()).horizontalAdvance(QObject::tr("hidden")) - 4);
    }
    const QString name = qt(described.name);
    const double wanted = close ? std::max(13.0, 10.5 / focus.scale) : std::min(10.5 / focus.scale, 26.0);
    const double widthAtWanted = QFontMetricsF(sceneFont(wanted, QFont::Medium)).horizontalAdvance(name);
    painter.setFont(
        sceneFont(std::floor(std::clamp(qRound(wanted) * header.width() / (widthAtWanted + 2), wanted * 0.68, wanted)),
                  QFont::Medium));
    painter.setPen(colours.text);
    if (focus.scale > 0.12)
        drawFitted(painter, header, close ? Qt::AlignLeft : Qt::AlignHCenter, name);

    const std::size_t shown = statesOnCard(described);
    for (std::size_t state = 0; state < shown; ++state) {
        QRectF row = stateRow(node, state);
        const double squeeze = std::max(grown, 0.0) / static_cast<double>(shown);
        row.adjust(0, squeeze * static_cast<double>(shown - state), 0,
                   squeeze * static_cast<double>(shown - state - 1));
        paintState(painter, colours, row, node, state, close);
        if (focus.hovered == NetworkItem{node} && std::cmp_equal(focus.hoveredState, state)) {
            painter.setPen(QPen(colours.accent, hair));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(row.adjusted(0, 1, 0, -1), 3, 3);
        }
    }
    if (shown < described.states.size() && close) {
        painter.setPen(colours.muted);
        drawFitted(painter, stateRow(node, shown), Qt::AlignHCenter,
                   QObject::tr("%1 more").arg(described.states.size() - shown));
    }
}

void NetworkScene::paint(QPainter& painter, const Theme& colours, const Focus& focus) const
{
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    const auto isSeen = [&](const QRectF& area) {
        return !focus.visible || focus.visible->intersects(area.adjusted(-9, -9, 9, 9));
    };
    const auto touches = [](const std::optional<NetworkItem>& item, const Arc& arc) {
        return item &&
               (item == arc.item || (!item->parent && (item->node == arc.item.node || item->node == arc.item.parent)));
    };
    for (const bool emphasised : {false, true}) {
        for (const Arc& arc : m_arcs) {
            if ((touches(focus.selected, arc) || touches(focus.hovered, arc)) != emphasised ||
                !isSeen(arc.path.controlPointRect()))
                continue;
            const QColor ink = emphasised ? colours.accent : colours.tint(colours.muted, 0.8);
            const double width = focus.selected == arc.item ? 3 : emphasised ? 1.8 : 1.3;
            // A cosmetic pen is many times faster, which tells with thousands of arcs.
            painter.strokePath(
                arc.path, QPen(ink, focus.scale < 0.3 && !emphasised ? 0 : width * std::max(1.0, 0.75 / focus.scale)));
            painter.setPen(
                QPen(ink, width * std::max(0.5, 0.5 / focus.scale), Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.setBrush(ink);
            if (focus.scale > 0.12)
                painter.drawPolygon(arc.head);
        }
    }
    for (std::size_t node = 0; node < m_cards.size(); ++node) {
        if (focus.scale < 0.12 && m_cards.size() > 300)
            painter.fillRect(m_cards[node], colours.tint(isObserved(node) ? colours.warning : colours.accent, 0.4));
        else if (isSeen(m_cards[node]))
            paintCard(painter, colours, focus, node);
    }
}

Drawing NetworkScene::drawing() const
{
    constexpr double longestSide = 2400;
    const QRectF area = bounds();
    const double scale = std::min(1.0, longestSide / std::max(area.width(), area.height()));
    return {qt(m_network->name), (area.size() * scale).toSize().expandedTo({1, 1}),
            [original = *this, area, scale](QPainter& painter) {
                // With paths of its own, since painting one changes it, and this may be another thread.
                NetworkScene scene = original;
                scene.route();
                painter.scale(scale, scale);
                painter.translate(-area.topLeft());
                painter.fillRect(area, Theme::light().card);
                scene.paint(painter, Theme::light(), {});
            }};
}

Network laidOut(Network network)
{
    std::vector<Size> sizes(network.size());
    std::ranges::transform(network.nodes, sizes.begin(), nodeCardSize);
    const std::vector<Point> centres = layeredLayout(network, sizes);
    for (std::size_t node = 0; node < network.size(); ++node)
        network.nodes[node].position = centres[node];
    return network;
}

Network withRoomForCards(Network network)
{
    const auto fitsAt = [&](double spread) {
        const double gap = spread == 1 ? 0 : 30;
        std::vector<QRectF> cards;
        for (const NetworkNode& node : network.nodes) {
            const QRectF card = nodeCardAt(node, spread);
            if (std::hypot(card.x(), card.y()) > maxCoordinate / 2 ||
                std::ranges::any_of(cards, [&](const QRectF& other) { return card.intersects(other); }))
                return false;
            cards.push_back(card.adjusted(-gap, -gap, gap, gap));
        }
        return true;
    };
    const bool placed =
        std::ranges::all_of(network.nodes, [](const NetworkNode& node) { return node.position.has_value(); });
    for (const double spread : {1.0, 1.5, 2.0, 2.5, 3.0}) {
        if (placed && fitsAt(spread)) {
            for (NetworkNode& node : network.nodes)
                node.position = Point{node.position->x * spread, node.position->y * spread};
            return network;
        }
    }
    return laidOut(std::move(network));
}

} // namespace thymus
