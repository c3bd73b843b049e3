#include "core/network/layout.h"

#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace thymus {
namespace {

constexpr double leastLayerGap = 44;
constexpr double mostLayerGap = 160;
/// Width over height. A drawing of another shape spreads out towards it, which costs nothing once it is fitted.
constexpr double preferredShape = 1.25;
constexpr double gapBetweenNodes = 30;
constexpr double gapBesideLanes = 11;
/// With more lanes than this, the further long arcs get none.
constexpr std::size_t mostLanes = 4000;

/// Pulls each node towards the side on which it has more arcs, which shortens them in sum.
void tightenLayers(const Network& network, const Arcs& children, std::vector<std::size_t>& layerOf)
{
    const std::vector<std::size_t> order = network.order();
    const auto layer = [&](std::size_t node) { return layerOf[node]; };
    for (auto node = order.rbegin(); node != order.rend(); ++node) {
        if (!children[*node].empty() && children[*node].size() >= network.nodes[*node].parents.size())
            layerOf[*node] = layer(std::ranges::min(children[*node], {}, layer)) - 1;
    }
}

std::vector<std::size_t> assignLayers(const Network& network)
{
    Arcs children(network.size());
    std::vector<std::size_t> layerOf(network.size());
    const auto fitBelowParents = [&](std::size_t node) {
        for (const std::size_t parent : network.nodes[node].parents)
            layerOf[node] = std::max(layerOf[node], layerOf[parent] + 1);
    };
    std::vector<std::size_t> order = network.order();
    for (const std::size_t node : order) {
        fitBelowParents(node);
        for (const std::size_t parent : network.nodes[node].parents)
            children[parent].push_back(node);
    }
    tightenLayers(network, children, layerOf);

    // Leaves move down first when a layer is full, since nothing has to follow them.
    std::ranges::stable_sort(order, {},
                             [&](std::size_t node) { return std::pair(layerOf[node], children[node].empty()); });
    const auto capacity = static_cast<std::size_t>(std::max(5.0, 1.35 * std::sqrt(network.size())));
    std::vector<std::size_t> filled(2 * network.size() + 1);
    for (const std::size_t node : order) {
        fitBelowParents(node);
        while (filled[layerOf[node]] == capacity)
            ++layerOf[node];
        ++filled[layerOf[node]];
    }
    return layerOf;
}

/// The nodes, and after them a lane for each layer that a long arc passes through.
class LayeredGraph {
public:
    LayeredGraph(const Network& network, std::span<const Size> sizes) : m_sizes(sizes)
    {
        const std::vector<std::size_t> layerOf = assignLayers(network);
        m_layers.resize(std::ranges::max(layerOf) + 1);
        for (const std::size_t layer : layerOf)
            addVertex(layer);
        for (std::size_t child = 0; child < network.size(); ++child) {
            for (std::size_t upper : network.nodes[child].parents) {
                const std::size_t first = layerOf[upper] + 1;
                if (first < layerOf[child] && m_vertices.size() > network.size() + mostLanes)
                    continue;
                for (std::size_t layer = first; layer <= layerOf[child]; ++layer) {
                    const std::size_t lower = layer == layerOf[child] ? child : addVertex(layer);
                    m_vertices[upper].below.push_back(lower);
                    m_vertices[lower].above.push_back(upper);
                    upper = lower;
                }
            }
        }
    }

    /// Barycentre sweeps from several shuffled starts; small graphs can afford more of them.
    void untangle()
    {
        Arcs best = m_layers;
        std::size_t fewest = crossings();
        Random random(1);
        const std::size_t attempts = std::clamp<std::size_t>(6000 / m_vertices.size(), 1, 60);
        for (std::size_t attempt = 0; attempt < attempts && fewest > 0; ++attempt) {
            for (int sweep = 0; sweep < 8; ++sweep) {
                sortByNeighbours(sweep % 2 == 0);
                swapNeighbours();
                if (const std::size_t count = crossings(); count < fewest) {
                    fewest = count;
                    best = m_layers;
                }
            }
            for (std::vector<std::size_t>& layer : m_layers) {
                random.shuffle(layer);
                number(layer);
            }
        }
        m_layers = std::move(best);
    }

    std::vector<Point> place()
    {
        for (Vertex& vertex : m_vertices)
            vertex.x = 0;
        for (int round = 0; round < 40; ++round) {
            for (std::size_t step = 0; step < m_layers.size(); ++step)
                settle(m_layers[round % 2 == 0 ? step : m_layers.size() - 1 - step]);
        }
        return centres();
    }

private:
    struct Vertex {
        std::vector<std::size_t> above;
        std::vector<std::size_t> below;
        /// Its place in the layer while they are ordered, and then its coordinate.
        double x = 0;
    };

    bool isLane(std::size_t vertex) const { return vertex >= m_sizes.size(); }

    std::vector<Point> centres() const
    {
        std::vector<double> heights;
        for (const std::vector<std::size_t>& layer : m_layers) {
            heights.push_back(0);
            for (const std::size_t vertex : layer)
                heights.back() = std::max(heights.back(), isLane(vertex) ? 0 : m_sizes[vertex].height);
        }
        const auto [left, right] = std::ranges::minmax_element(m_vertices, {}, &Vertex::x);
        const double width = right->x - left->x + m_sizes.front().width;
        const double filled = std::accumulate(heights.begin(), heights.end(), 0.0);
        const auto gaps = static_cast<double>(m_layers.size());
        const double gap = std::clamp((width / preferredShape - filled) / gaps, leastLayerGap, mostLayerGap);
        const double spread = std::clamp((filled + gap * gaps) * preferredShape / width, 1.0, 1.25);

        std::vector<Point> points(m_sizes.size());
        double top = 0;
        for (std::size_t layer = 0; layer < m_layers.size(); top += heights[layer++] + gap) {
            for (const std::size_t vertex : m_layers[layer]) {
                if (!isLane(vertex))
                    points[vertex] = {std::round(m_vertices[vertex].x * spread), std::round(top + heights[layer] / 2)};
            }
        }
        return points;
    }

    std::size_t addVertex(std::size_t layer)
    {
        m_vertices.push_back({{}, {}, static_cast<double>(m_layers[layer].size())});
        m_layers[layer].push_back(m_vertices.size() - 1);
        return m_vertices.size() - 1;
    }

    void number(const std::vector<std::size_t>& layer)
    {
        for (std::size_t place = 0; place < layer.size(); ++place)
            m_vertices[layer[place]].x = static_cast<double>(place);
    }

    /// Among the arcs to `left` and to `right`, which start from two vertices in that order.
    std::size_t crossingsBetween(const std::vector<std::size_t>& left, const std::vector<std::size_t>& right) const
    {
        std::size_t count = 0;
        for (const std::size_t a : left)
            count += std::ranges::count_if(right, [&](std::size_t b) { return m_vertices[a].x > m_vertices[b].x; });
        return count;
    }

    std::size_t crossings() const
    {
        std::size_t count = 0;
        for (const std::vector<std::size_t>& layer : m_layers) {
            std::vector<double> ends;
            for (const std::size_t vertex : layer) {
                for (const std::size_t lower : m_vertices[vertex].below)
                    count += ends.end() - std::ranges::upper_bound(ends, m_vertices[lower].x);
                for (const std::size_t lower : m_vertices[vertex].below)
                    ends.insert(std::ranges::upper_bound(ends, m_vertices[lower].x), m_vertices[lower].x);
            }
        }
        return count;
    }

    void sortByNeighbours(bool downwards)
    {
        for (std::size_t step = 1; step < m_layers.size(); ++step) {
            std::vector<std::size_t>& layer = m_layers[downwards ? step : m_layers.size() - 1 - step];
            for (const std::size_t index : layer) {
                Vertex& vertex = m_vertices[index];
                const std::vector<std::size_t>& others = downwards ? vertex.above : vertex.below;
                double sum = 0;
                for (const std::size_t other : others)
                    sum += m_vertices[other].x;
                vertex.x = others.empty() ? vertex.x : sum / static_cast<double>(others.size());
            }
            std::ranges::stable_sort(layer, {}, [&](std::size_t vertex) { return m_vertices[vertex].x; });
            number(layer);
        }
    }

    void swapNeighbours()
    {
        const auto cost = [&](const Vertex& left, const Vertex& right) {
            return crossingsBetween(left.above, right.above) + crossingsBetween(left.below, right.below);
        };
        for (int pass = 0; pass < 3; ++pass) {
            for (std::vector<std::size_t>& layer : m_layers) {
                for (std::size_t place = 1; place < layer.size(); ++place) {
                    Vertex& first = m_vertices[layer[place - 1]];
                    Vertex& second = m_vertices[layer[place]];
                    if (cost(second, first) < cost(first, second)) {
                        std::swap(first.x, second.x);
                        std::swap(layer[place - 1], layer[place]);
                    }
                }
            }
        }
    }

    double distanceBetween(std::size_t left, std::size_t right) const
    {
        const auto half = [&](std::size_t vertex) { return isLane(vertex) ? 0 : m_sizes[vertex].width / 2; };
        return half(left) + half(right) + (isLane(left) || isLane(right) ? gapBesideLanes : gapBetweenNodes);
    }

    /// Moves a layer as near to its neighbours as its order and gaps allow. That is isotonic regression, solved by
    /// pooling adjacent violators.
    void settle(const std::vector<std::size_t>& layer)
    {
        struct Pool {
            double sum;
            double weight;
            std::size_t first;
            double mean() const { return sum / weight; }
        };
        std::vector<double> offsets(layer.size());
        std::vector<Pool> pools;
        for (std::size_t place = 0; place < layer.size(); ++place) {
            offsets[place] = place == 0 ? 0 : offsets[place - 1] + distanceBetween(layer[place - 1], layer[place]);
            // A pull to the middle keeps the drawing narrow.
            constexpr double pullToMiddle = 0.25;
            Pool pool{-pullToMiddle * offsets[place], pullToMiddle, place};
            for (const auto* others : {&m_vertices[layer[place]].above, &m_vertices[layer[place]].below}) {
                for (const std::size_t other : *others) {
                    const double weight = isLane(other) && isLane(layer[place]) ? 4 : 1;
                    pool.sum += weight * (m_vertices[other].x - offsets[place]);
                    pool.weight += weight;
                }
            }
            for (; !pools.empty() && pools.back().mean() > pool.mean(); pools.pop_back())
                pool = {pool.sum + pools.back().sum, pool.weight + pools.back().weight, pools.back().first};
            pools.push_back(pool);
        }
        for (std::size_t place = layer.size(); place-- > 0;) {
            m_vertices[layer[place]].x = pools.back().mean() + offsets[place];
            if (place == pools.back().first)
                pools.pop_back();
        }
    }

    std::span<const Size> m_sizes;
    std::vector<Vertex> m_vertices;
    Arcs m_layers;
};

} // namespace

std::vector<Point> layeredLayout(const Network& network, std::span<const Size> sizes)
{
    if (network.nodes.empty())
        return {};
    LayeredGraph graph(network, sizes);
    graph.untangle();
    return graph.place();
}

} // namespace thymus
