#pragma once

#include "core/learners/catalogue.h"
#include "core/learners/trees/tree_growth.h"

namespace thymus {

/// A binary decision tree in the manner of C4.5, grown from histograms.
class TreeLearner : public Learner {
public:
    explicit TreeLearner(TreeOptions options) : m_options(options) {}

    ModelPtr fit(const DataView& training, const RunContext& context) const override;
    /// For ensembles, which code the table once and grow their own trees.
    const TreeOptions& options() const { return m_options; }

private:
    TreeOptions m_options;
};

void addTrees(Catalogue& catalogue);

} // namespace thymus
