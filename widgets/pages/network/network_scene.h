#pragma once

#include "core/network/inference.h"
#include "widgets/plots/figure_export.h"

#include <QPainterPath>

namespace thymus {

/// A node, or with a `parent` the arc from there to it.
struct NetworkItem {
    std::size_t node = 0;
    std::optional<std::size_t> parent = {};

    bool operator==(const NetworkItem&) const = default;
};

/// A network as cards with belief bars, joined by arcs. The window and exported figures draw the same scene.
class NetworkScene {
public:
    /// What the cards show. Each is empty, or has an entry for each node.
    struct Marks {
        NodeEvidence evidence;
        std::vector<bool> hidden;
        std::vector<std::vector<double>> beliefs;
        std::vector<std::vector<double>> priors;
    };
    /// What only the window shows.
    struct Focus {
        /// Pixels for each unit of the scene. Far out, names grow and the small print goes.
        double scale = 1;
        std::optional<QRectF> visible = {};
        std::optional<NetworkItem> selected = {};
        std::optional<NetworkItem> hovered = {};
        State hoveredState = unknownState;
    };

    /// Below this scale the states' names are too small to read, and are left out.
    static constexpr double smallPrintScale = 0.62;

    /// Every node needs a position.
    void setNetwork(std::shared_ptr<const Network> network);
    void moveNode(std::size_t node, QPointF centre);
    const Network& network() const { return *m_network; }
    Marks& marks() { return m_marks; }
    const Marks& marks() const { return m_marks; }

    const QRectF& card(std::size_t node) const { return m_cards[node]; }
    QRectF stateRow(std::size_t node, std::size_t state) const;
    QRectF bounds() const;
    /// An arc counts within `reach` of the point.
    std::optional<NetworkItem> itemAt(QPointF point, double reach) const;
    State stateAt(std::size_t node, QPointF point) const;

    void paint(QPainter& painter, const Theme& colours, const Focus& focus) const;
    Drawing drawing() const;

private:
    struct Arc {
        NetworkItem item;
        QPainterPath path;
        QPolygonF head;
    };

    void route();
    void paintCard(QPainter& painter, const Theme& colours, const Focus& focus, std::size_t node) const;
    void paintState(QPainter& painter, const Theme& colours, const QRectF& row, std::size_t node, std::size_t state,
                    bool withText) const;
    bool isObserved(std::size_t node) const;

    std::shared_ptr<const Network> m_network = std::make_shared<const Network>();
    Marks m_marks;
    std::vector<QRectF> m_cards;
    std::vector<Arc> m_arcs;
};

/// A percentage. 0 and 100 are kept for what is certain.
QString beliefText(double chance);

// These two may run on any thread.
Network laidOut(Network network);
/// Keeps the positions that a file gave, spread until the cards fit. Lays the network out if that will not do.
Network withRoomForCards(Network network);

} // namespace thymus
