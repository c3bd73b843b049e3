#pragma once

#include "core/base/matrix.h"
#include "core/learners/trees/split_search.h"
#include "core/learners/trees/tree.h"

namespace thymus {

struct TreeOptions {
    /// Tests on the longest path; 0 means `maxTreeDepth`.
    int depth = 0;
    SplitRules rules = {};
    bool prune = true;
    /// Of the pessimistic error estimate: the lower, the more is pruned.
    double confidence = 0.25;
    bool keepsAnswers = false;
};

struct GrownTree {
    Tree tree;
    /// Training weight by node (rows) and class (columns).
    Matrix counts;
    /// If asked for: the tree's answer for each training row, or `missingCode` for one that took no part.
    std::vector<Code> answers = {};
};

/// `weights` has one for each row of the view that `table` was made from. Rows of weight 0 take no part.
GrownTree growTree(const CodedTable& table, std::span<const double> weights, const TreeOptions& options,
                   const RunContext& context);

/// C4.5's estimate of the errors that a leaf will make on as many new rows as it was trained on: the upper
/// confidence limit of its error rate, times its weight.
class PessimisticErrors {
public:
    explicit PessimisticErrors(double confidence);
    double operator()(double weight, double errors) const;

private:
    double m_confidence;
    double m_z;
};

} // namespace thymus
