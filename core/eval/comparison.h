#pragma once

#include "core/eval/evaluation.h"
#include "core/eval/significance.h"

namespace thymus {

/// Two results, by their places in the evaluation. The difference is the first's score less the second's.
struct Comparison {
    /// Ranked above `second`.
    std::size_t first = 0;
    std::size_t second = 0;
    PairedTest test;
    /// After Holm's adjustment over all pairs.
    double adjustedP = 1;

    bool isSignificant() const { return adjustedP < significanceLevel; }
};

/// Every pair of models, in the order of the ranking, by the plan's criterion. The pairs of values are the
/// folds' scores or, where there is one test set, the rows'.
std::vector<Comparison> compareModels(const Evaluation& evaluation);

/// The name of the test that `compareModels` uses for this evaluation.
std::string testName(const Evaluation& evaluation);

/// "0.031" or "< 0.001".
std::string pValueText(double p);

struct Verdict {
    std::string headline;
    std::vector<std::string> details;
    /// False if no model is shown to beat the baseline.
    bool encouraging = true;
};

Verdict verdictOf(const Evaluation& evaluation, const std::vector<Comparison>& comparisons);

} // namespace thymus
