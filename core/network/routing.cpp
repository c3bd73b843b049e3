#include "core/network/routing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace thymus {
namespace {

constexpr double arcStub = 13;
constexpr double leastClearance = 7;
constexpr double mostClearance = 31;
constexpr double clearanceStep = 6;
/// Segment tests for a whole network: a few milliseconds.
constexpr std::ptrdiff_t routingBudget = 3'000'000;

enum class Side { Top, Bottom, Left, Right };

/// The edges by which an arc leaves `from` and enters `to`.
std::pair<Side, Side> facingSides(const Box& from, const Box& to)
{
    const double across = std::max(to.left - from.right, from.left - to.right);
    const double along = std::max(to.top - from.bottom, from.top - to.bottom);
    if (along >= 2 * arcStub || along >= across)
        return to.centre().y >= from.centre().y ? std::pair(Side::Bottom, Side::Top)
                                                : std::pair(Side::Top, Side::Bottom);
    return to.centre().x >= from.centre().x ? std::pair(Side::Right, Side::Left) : std::pair(Side::Left, Side::Right);
}

bool isLevel(Side side)
{
    return side == Side::Top || side == Side::Bottom;
}

/// `shift` along the edge from its middle, and `out` away from it.
Point pointOnSide(const Box& box, Side side, double shift, double out)
{
    if (isLevel(side))
        return {box.centre().x + shift, side == Side::Top ? box.top - out : box.bottom + out};
    return {side == Side::Left ? box.left - out : box.right + out, box.centre().y + shift};
}

/// Gives each route its two ends, ordered along an edge by where the arcs are heading so that they do not cross.
void attachEnds(std::vector<ArcRoute>& routes, std::span<const Box> boxes)
{
    struct End {
        ArcRoute* route;
        bool isStart;
        Point toward;
    };
    std::map<std::pair<std::size_t, Side>, std::vector<End>> ends;
    for (ArcRoute& route : routes) {
        const auto [out, in] = facingSides(boxes[route.parent], boxes[route.child]);
        ends[{route.parent, out}].push_back({&route, true, route.points[2]});
        ends[{route.child, in}].push_back({&route, false, route.points[route.points.size() - 3]});
    }
    for (auto& [edge, list] : ends) {
        const Box& box = boxes[edge.first];
        const Side side = edge.second;
        const Point middle = pointOnSide(box, side, 0, 0);
        std::ranges::stable_sort(list, {}, [&](const End& end) {
            const Point way{end.toward.x - middle.x, end.toward.y - middle.y};
            return isLevel(side) ? std::atan2(way.x, std::abs(way.y)) : std::atan2(way.y, std::abs(way.x));
        });
        const auto count = static_cast<double>(list.size());
        const double spacing =
            std::min(20.0, 0.85 * (isLevel(side) ? box.right - box.left : box.bottom - box.top) / count);
        double shift = -spacing * (count - 1) / 2;
        for (const End& end : list) {
            std::vector<Point>& points = end.route->points;
            points[end.isStart ? 0 : points.size() - 1] = pointOnSide(box, side, shift, 0);
            points[end.isStart ? 1 : points.size() - 2] = pointOnSide(box, side, shift, arcStub);
            shift += spacing;
        }
    }
}

class DetourFinder {
public:
    explicit DetourFinder(std::span<const Box> boxes)
    {
        for (const Box& box : boxes)
            m_obstacles.push_back({box.grown(leastClearance), box});
    }

    /// The corners between the two points. Obstacles join the search only once a candidate path runs into them.
    std::vector<Point> between(Point start, Point end)
    {
        std::vector<std::size_t> active;
        std::vector<Corner> path{{start}, {end}};
        while (m_budget > 0) {
            const std::size_t known = active.size();
            for (std::size_t index = 0; index < m_obstacles.size(); ++index) {
                const Box& room = m_obstacles[index].room;
                const auto blocked = [&](const Corner& a, const Corner& b) { return room.blocks(a.point, b.point); };
                if (std::ranges::adjacent_find(path, blocked) != path.end() && !room.blocks(start, start) &&
                    !room.blocks(end, end) && std::ranges::count(active, index) == 0)
                    active.push_back(index);
            }
            m_budget -= std::ssize(m_obstacles) * std::ssize(path);
            if (active.size() == known)
                return claim(path);
            path = shortestPath(start, end, active);
        }
        return {};
    }

private:
    struct Obstacle {
        Box room;
        Box box;
    };
    struct Corner {
        Point point;
        std::size_t obstacle = 0;
    };

    /// The next arc passes these nodes further out, so that the two can be told apart.
    std::vector<Point> claim(const std::vector<Corner>& path)
    {
        std::vector<Point> points;
        for (std::size_t step = 1; step + 1 < path.size(); ++step) {
            points.push_back(path[step].point);
            auto& [room, box] = m_obstacles[path[step].obstacle];
            Box wider = room;
            if (path[step].point.x < box.left)
                wider.left = std::max(path[step].point.x - clearanceStep, box.left - mostClearance);
            else
                wider.right = std::min(path[step].point.x + clearanceStep, box.right + mostClearance);
            const auto closesLane = [&](const Obstacle& other) {
                return wider.overlaps(other.room) && !room.overlaps(other.room);
            };
            if (std::ranges::none_of(m_obstacles, closesLane))
                room = wider;
        }
        return points;
    }

    /// A* over the obstacles' corners. Empty if they wall the end in.
    std::vector<Corner> shortestPath(Point start, Point end, const std::vector<std::size_t>& active)
    {
        std::vector<Corner> corners{{start}, {end}};
        for (const std::size_t index : active) {
            const Box& room = m_obstacles[index].room;
            for (const Point point : {Point{room.left, room.top},
                                      {room.right, room.top},
                                      {room.left, room.bottom},
                                      {room.right, room.bottom}})
                corners.push_back({point, index});
        }
        constexpr double far = std::numeric_limits<double>::infinity();
        const auto length = [](Point a, Point b) {
            return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
        };
        std::vector<double> distance(corners.size(), far);
        std::vector<double> estimate(corners.size(), far);
        std::vector<std::size_t> previous(corners.size());
        distance[0] = 0;
        estimate[0] = 0;
        for (std::size_t at = 0; at != 1; at = std::ranges::min_element(estimate) - estimate.begin()) {
            if (estimate[at] == far)
                return {};
            estimate[at] = far;
            for (std::size_t next = 1; next < corners.size(); ++next) {
                const double through = distance[at] + length(corners[at].point, corners[next].point) + 1;
                const auto blocks = [&](std::size_t index) {
                    return m_obstacles[index].room.blocks(corners[at].point, corners[next].point);
                };
                if (through < distance[next] && std::ranges::none_of(active, blocks)) {
                    distance[next] = through;
                    estimate[next] = through + length(corners[next].point, end);
                    previous[next] = at;
                }
            }
            m_budget -= std::ssize(corners) * (2 + std::ssize(active) / 4);
        }
        std::vector<Corner> path{corners[1]};
        for (std::size_t at = 1; at != 0; at = previous[at])
            path.insert(path.begin(), corners[previous[at]]);
        return path;
    }

    std::vector<Obstacle> m_obstacles;
    std::ptrdiff_t m_budget = routingBudget;
};

} // namespace

bool Box::overlaps(const Box& other) const
{
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
}

bool Box::blocks(Point a, Point b) const
{
    const Box inside = grown(-0.01);
    if (!inside.overlaps({std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)}))
        return false;
    // The line misses the box if all corners lie on one side of it.
    const auto side = [&](double x, double y) { return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x); };
    const auto [low, high] = std::minmax({side(inside.left, inside.top), side(inside.right, inside.top),
                                          side(inside.left, inside.bottom), side(inside.right, inside.bottom)});
    return low <= 0 && high >= 0;
}

std::vector<ArcRoute> routeArcs(const Arcs& arcs, std::span<const Box> boxes)
{
    std::vector<ArcRoute> routes;
    for (std::size_t child = 0; child < arcs.size(); ++child) {
        for (const std::size_t parent : arcs[child]) {
            const Point from = boxes[parent].centre();
            const Point to = boxes[child].centre();
            routes.push_back({parent, child, {from, from, to, to}});
        }
    }
    attachEnds(routes, boxes);
    DetourFinder finder(boxes);
    for (ArcRoute& route : routes) {
        const std::vector<Point> corners = finder.between(route.points[1], route.points[2]);
        route.points.insert(route.points.begin() + 2, corners.begin(), corners.end());
    }
    return routes;
}

} // namespace thymus
