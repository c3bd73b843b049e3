#include "core/network/layout.h"
#include "core/network/routing.h"
#include "tests/support/networks.h"
#include "tests/support/testing.h"

#include <algorithm>

namespace thymus::test {

class NetworkLayoutTest : public QObject {
    Q_OBJECT

    static std::vector<Box> boxesOf(const Network& network)
    {
        std::vector<Size> sizes;
        sizes.reserve(network.nodes.size());
        for (const NetworkNode& node : network.nodes)
            sizes.push_back({140, 30 + 16 * static_cast<double>(node.states.size())});
        std::vector<Box> boxes;
        for (const Point& at : layeredLayout(network, sizes)) {
            const Size size = sizes[boxes.size()];
            boxes.push_back(
                {at.x - size.width / 2, at.y - size.height / 2, at.x + size.width / 2, at.y + size.height / 2});
        }
        return boxes;
    }

private slots:
    void nodesStayApartAndArcsGoDownAroundThem()
    {
        for (std::uint64_t seed = 1; seed <= 12; ++seed) {
            const Network network = randomNetwork(4 * seed, 0.08, seed);
            const std::vector<Box> boxes = boxesOf(network);
            for (std::size_t a = 0; a < boxes.size(); ++a) {
                for (std::size_t b = 0; b < a; ++b)
                    QVERIFY(!boxes[a].grown(10).overlaps(boxes[b]));
            }
            const std::vector<ArcRoute> routes = routeArcs(network.arcs(), boxes);
            QCOMPARE(routes.size(), network.arcCount());
            for (const ArcRoute& route : routes) {
                QCOMPARE(route.points.front().y, boxes[route.parent].bottom);
                QCOMPARE(route.points.back().y, boxes[route.child].top);
                for (std::size_t step = 1; step < route.points.size(); ++step)
                    QVERIFY(std::ranges::none_of(
                        boxes, [&](Box box) { return box.blocks(route.points[step - 1], route.points[step]); }));
            }
        }
    }

    void aTangleIsUndone()
    {
        Network network = randomNetwork(6, 0, 1).withArcs({{}, {}, {}, {2}, {0}, {1}});
        const std::vector<Box> boxes = boxesOf(network);
        QCOMPARE(boxes[3].left, boxes[2].left);
        QCOMPARE(boxes[4].left, boxes[0].left);
    }

    void aWideLayerWraps()
    {
        Arcs star(41, {0});
        star[0].clear();
        const std::vector<Box> boxes = boxesOf(randomNetwork(41, 0, 1).withArcs(star));
        QVERIFY(std::ranges::max(boxes, {}, &Box::right).right - std::ranges::min(boxes, {}, &Box::left).left <
                40 * 140 / 2.0);
    }
};

THYMUS_TEST(NetworkLayoutTest)

} // namespace thymus::test

#include "layout_test.moc"
