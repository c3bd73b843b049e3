#include "core/learners/trees/tree.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// A leaf is its class. A test is [class, predictor, labels] or [class, predictor, threshold, missing first].
TreeNode storedTreeNode(const Json& json, const Schema& schema)
{
    TreeNode node;
    node.label = static_cast<Code>(storedIndex(json.is_array() ? json.at(0) : json, schema.classCount()));
    if (!json.is_array())
        return node;
    node.predictor = static_cast<std::uint32_t>(storedIndex(json.at(1), schema.predictors.size()));
    const Attribute& attribute = *schema.predictors[node.predictor];
    if (attribute.isNumeric()) {
        node.threshold = json.at(2).get<double>();
        node.missingGoesFirst = json.at(3).get<bool>();
        return node;
    }
    for (const Json& label : json.at(2))
        node.firstLabels.push_back(static_cast<Code>(storedIndex(label, attribute.labels.size())));
    requireStored(std::ranges::is_sorted(node.firstLabels), "tree labels");
    return node;
}

} // namespace

std::size_t Tree::childWithoutColumn(const TreeNode& node) const
{
    // The side that keeps the node's answer; failing that the side of known cells, and then one with further tests.
    const auto merit = [&](std::size_t side) {
        const TreeNode& child = nodes[node.firstChild + side];
        return std::tuple(child.label == node.label, side == 0 && node.threshold == anyNumber, !child.isLeaf());
    };
    return node.firstChild + (merit(1) > merit(0) ? 1 : 0);
}

std::vector<std::uint32_t> Tree::leavesOf(const DataView& rows) const
{
    // Rows go down together, a node at a time: the loads of one test do not wait for each other, and no
    // branch depends on a cell.
    struct Visit {
        std::uint32_t node;
        std::size_t begin;
        std::size_t end;
    };
    std::vector<std::uint32_t> leaves(rows.rowCount());
    std::vector<RowIndex> order(rows.rowCount());
    std::iota(order.begin(), order.end(), RowIndex{0});
    for (std::vector<Visit> visits{{0, 0, order.size()}}; !visits.empty();) {
        const auto [index, begin, end] = visits.back();
        visits.pop_back();
        const TreeNode& node = nodes[index];
        if (node.isLeaf() || begin == end) {
            for (std::size_t place = begin; place < end; ++place)
                leaves[order[place]] = index;
            continue;
        }
        const ColumnView cells = rows.predictor(node.predictor);
        if (cells.attribute().absent) {
            visits.push_back({static_cast<std::uint32_t>(childWithoutColumn(node)), begin, end});
            continue;
        }
        std::size_t middle = begin;
        for (std::size_t place = begin; place < end; ++place) {
            const std::size_t child = childOf(node, cells, order[place]);
            std::swap(order[middle], order[place]);
            middle += node.firstChild + 1 - child;
        }
        visits.push_back({node.firstChild, begin, middle});
        visits.push_back({node.firstChild + 1, middle, end});
    }
    return leaves;
}

std::vector<int> Tree::depths() const
{
    std::vector<int> depth(nodes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (!nodes[index].isLeaf())
            depth[nodes[index].firstChild] = depth[nodes[index].firstChild + 1] = depth[index] + 1;
    }
    return depth;
}

Json Tree::toJson() const
{
    // Nodes are in breadth-first order, so the children's places need not be stored.
    Json json = Json::array();
    for (const TreeNode& node : nodes) {
        if (node.isLeaf())
            json.push_back(node.label);
        else if (node.firstLabels.empty())
            json.push_back({node.label, node.predictor, node.threshold, node.missingGoesFirst});
        else
            json.push_back({node.label, node.predictor, node.firstLabels});
    }
    return json;
}

Tree Tree::fromJson(const Json& json, const Schema& schema)
{
    requireStored(json.is_array(), "tree");
    Tree tree;
    std::uint32_t placed = 1;
    for (const Json& stored : json) {
        requireStored(tree.nodes.size() < placed, "tree");
        tree.nodes.push_back(storedTreeNode(stored, schema));
        if (stored.is_array())
            tree.nodes.back().firstChild = std::exchange(placed, placed + 2);
    }
    requireStored(tree.nodes.size() == placed, "tree");
    requireStored(std::ranges::max(tree.depths()) <= maxTreeDepth, "tree depth");
    return tree;
}

} // namespace thymus
