#include "core/learners/trees/forest_tree.h"

#include "core/base/json_lists.h"

#include <numeric>
#include <utility>

namespace thymus {
namespace {

/// Hands out a stored list's numbers in turn.
template <class Number>
class StoredStream {
public:
    explicit StoredStream(const Json& json) : m_numbers(unpacked<Number>(json)) {}

    bool atEnd() const { return m_next == m_numbers.size(); }
    Number next()
    {
        requireStored(!atEnd(), "forest");
        return m_numbers[m_next++];
    }

private:
    std::vector<Number> m_numbers;
    std::size_t m_next = 0;
};

} // namespace

ForestTree::ForestTree(GrownTree grown) : m_tree(std::move(grown.tree))
{
    std::uint32_t mixed = 0;
    for (std::size_t index = 0; index < m_tree.nodes.size(); ++index) {
        TreeNode& node = m_tree.nodes[index];
        if (!node.isLeaf())
            continue;
        const std::span<const double> counts = std::as_const(grown.counts).row(index);
        const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
        node.predictor = counts[node.label] < total ? ++mixed : 0;
        for (std::size_t c = 0; c < counts.size() && node.predictor > 0; ++c)
            m_shares.push_back(static_cast<float>(counts[c] / total));
    }
}

void ForestTree::addVotes(const DataView& rows, std::span<double> votes) const
{
    const std::size_t classes = rows.classCount();
    double* ofRow = votes.data();
    for (const std::uint32_t index : m_tree.leavesOf(rows)) {
        const TreeNode& leaf = m_tree.nodes[index];
        if (leaf.predictor == 0)
            ofRow[leaf.label] += 1;
        for (std::size_t c = 0; c < classes && leaf.predictor > 0; ++c)
            ofRow[c] += m_shares[(leaf.predictor - 1) * classes + c];
        ofRow += classes;
    }
}

// A node is one number: a test is 2 × predictor + (1 if missing cells go first), a leaf of one class is -2 - class, and
// another leaf is -1. In the same order follow each test's threshold, or the count of its labels and then those.
// The heaviest class of every other node guides a row that lacks a column.
Json ForestTree::toJson() const
{
    std::vector<std::int32_t> nodes;
    std::vector<double> thresholds;
    std::vector<Code> labels;
    std::vector<std::int16_t> classes;
    for (const TreeNode& node : m_tree.nodes) {
        if (!node.isLeaf() || node.predictor > 0)
            classes.push_back(static_cast<std::int16_t>(node.label));
        if (node.isLeaf()) {
            nodes.push_back(node.predictor > 0 ? -1 : -2 - node.label);
            continue;
        }
        nodes.push_back(static_cast<std::int32_t>(2 * node.predictor + (node.missingGoesFirst ? 1 : 0)));
        if (node.firstLabels.empty()) {
            thresholds.push_back(node.threshold);
            continue;
        }
        labels.push_back(static_cast<Code>(node.firstLabels.size()));
        labels.insert(labels.end(), node.firstLabels.begin(), node.firstLabels.end());
    }
    return {{"nodes", packed(nodes)},
            {"thresholds", packed(thresholds)},
            {"labels", packed(labels)},
            {"classes", packed(classes)},
            {"shares", packed(m_shares)}};
}

ForestTree ForestTree::fromJson(const Json& json, const Schema& schema)
{
    ForestTree member;
    StoredStream<double> thresholds(json.at("thresholds"));
    StoredStream<Code> labels(json.at("labels"));
    StoredStream<std::int16_t> classes(json.at("classes"));
    const std::vector<std::int32_t> codes = unpacked<std::int32_t>(json.at("nodes"));
    std::vector<TreeNode>& nodes = member.m_tree.nodes;
    nodes.reserve(codes.size());
    std::uint32_t placed = 1;
    std::uint32_t mixed = 0;
    for (const std::int32_t code : codes) {
        requireStored(nodes.size() < placed && code >= -1 - std::ssize(schema.classes()) &&
                          code < 2 * std::ssize(schema.predictors),
                      "forest");
        TreeNode& node = nodes.emplace_back();
        node.label = code < -1 ? -2 - code : classes.next();
        requireStored(node.label >= 0 && node.label < std::ssize(schema.classes()), "forest");
        if (code < 0) {
            node.predictor = code == -1 ? ++mixed : 0;
            continue;
        }
        node.firstChild = std::exchange(placed, placed + 2);
        node.predictor = code / 2;
        node.missingGoesFirst = code % 2 == 1;
        if (schema.predictors[node.predictor]->isNumeric()) {
            node.threshold = thresholds.next();
            continue;
        }
        for (Code count = labels.next(); count > 0; --count)
            node.firstLabels.push_back(labels.next());
        requireStored(std::ranges::is_sorted(node.firstLabels), "forest labels");
    }
    member.m_shares = unpacked<float>(json.at("shares"));
    requireStored(nodes.size() == placed && member.m_shares.size() == mixed * schema.classCount() &&
                      std::ranges::all_of(member.m_shares, [](float share) { return share >= 0 && share <= 1; }),
                  "forest");
    return member;
}

} // namespace thymus
