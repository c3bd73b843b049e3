#pragma once

#include "core/network/network.h"

namespace thymus {

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    Box grown(double margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
    bool overlaps(const Box& other) const;
    /// Whether the line from `a` to `b` passes through the inside.
    bool blocks(Point a, Point b) const;
};

struct ArcRoute {
    std::size_t parent = 0;
    std::size_t child = 0;
    /// From the parent's edge to the child's. The first and the last piece are square to those edges.
    std::vector<Point> points;
};

/// Leads each arc on a shortest way round the other nodes, wherever the user has put them. Arcs that share an edge
/// of a node are spread along it. In a network too large to route quickly they run straight.
std::vector<ArcRoute> routeArcs(const Arcs& arcs, std::span<const Box> boxes);

} // namespace thymus
