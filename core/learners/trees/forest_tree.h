#pragma once

#include "core/learners/trees/tree_growth.h"

namespace thymus {

/// A member of a random forest. Nearly all its leaves hold one class, so only the others keep class shares.
class ForestTree {
public:
    ForestTree() = default;
    explicit ForestTree(GrownTree grown);

    /// Adds the class shares of each row's leaf.
    void addVotes(const DataView& rows, std::span<double> votes) const;
    std::size_t leafCount() const { return (m_tree.nodes.size() + 1) / 2; }

    /// Packed, since a forest has millions of nodes.
    Json toJson() const;
    static ForestTree fromJson(const Json& json, const Schema& schema);

private:
    /// A leaf's `predictor` is 0 if it holds one class, and otherwise counts the rows of `m_shares` from 1.
    Tree m_tree;
    std::vector<float> m_shares;
};

} // namespace thymus
