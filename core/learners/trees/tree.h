#pragma once

#include "core/data/data_view.h"

#include <algorithm>

namespace thymus {

/// Far below what a stack holds, since outlines nest.
inline constexpr int maxTreeDepth = 100;

struct TreeNode {
    /// 0 for a leaf. The second child follows the first, and both follow their parent.
    std::uint32_t firstChild = 0;
    std::uint32_t predictor = 0;
    /// The heaviest class.
    Code label = 0;
    bool missingGoesFirst = false;
    /// A number up to this goes to the first child.
    double threshold = 0;
    /// Rising. These go to the first child; other labels and missing cells go to the second.
    std::vector<Code> firstLabels = {};

    bool isLeaf() const { return firstChild == 0; }
};

/// The tests of a binary decision tree. Node 0 is the root.
struct Tree {
    /// The threshold of a test that only parts known numbers from missing ones.
    static constexpr double anyNumber = std::numeric_limits<double>::max();

    std::vector<TreeNode> nodes;

    /// The child that a row goes to; `cells` is the node's predictor.
    static std::size_t childOf(const TreeNode& node, const ColumnView& cells, std::size_t row)
    {
        if (!cells.isNumeric()) {
            // Counting a few labels takes no branch that depends on the cell.
            const std::vector<Code>& labels = node.firstLabels;
            const bool first = labels.size() <= 16 ? std::ranges::count(labels, cells.code(row)) > 0
                                                   : std::ranges::binary_search(labels, cells.code(row));
            return node.firstChild + (first ? 0 : 1);
        }
        const double value = cells.number(row);
        return node.firstChild + ((std::isnan(value) ? node.missingGoesFirst : value <= node.threshold) ? 0 : 1);
    }

    /// Where rows go that lack the node's predictor altogether. Unlike a blank, that must say nothing about the class.
    std::size_t childWithoutColumn(const TreeNode& node) const;
    /// The leaf of each row.
    std::vector<std::uint32_t> leavesOf(const DataView& rows) const;
    /// For each node; the root has depth 0.
    std::vector<int> depths() const;

    Json toJson() const;
    static Tree fromJson(const Json& json, const Schema& schema);
};

} // namespace thymus
