#pragma once

#include "core/eval/evaluation.h"

namespace thymus {

/// Two results, by their places in the evaluation. The difference is the first's score less the second's.
struct Comparison {
    /// Ranked above `second`.
    std::size_t first = 0;
    std::size_t second = 0;
    PairedTest test;
    /// After Holm's adjustment: over the comparisons of the verdict if it is one of them, and otherwise over all pairs.
    double adjustedP = 1;
    bool inVerdict = false;

    bool isSignificant() const { return adjustedP < significanceLevel; }
};

/// Every pair of models, in the order of the ranking, by the evaluation's criterion.
std::vector<Comparison> compareModels(const Evaluation& evaluation);

/// The best model that weights attributes, against itself with all weights 1. Both places are that model's.
std::optional<Comparison> compareWeighting(const Evaluation& evaluation);

/// The name of the test that these use.
std::string testName(const Evaluation& evaluation);

/// "0.031" or "< 0.001".
std::string pValueText(double p);

} // namespace thymus
