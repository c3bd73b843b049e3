#pragma once

#include "core/learners/bayes/bayes_model.h"
#include "core/learners/immune/affinity.h"

namespace thymus {

/// Terms that share one weight.
struct TermGroup {
    std::string name;
    std::vector<TermPtr> terms;
    /// By class, to be added to the terms' evidence; may be empty.
    std::vector<double> intercepts;
    /// For the probes, each scored without itself and without the copies of its text.
    EvidenceWriter heldOut;
};

/// What `interaction` learns from sparse columns: naive Bayes evidence for each, and one linear machine over all.
struct WordTerms {
    std::vector<TermGroup> groups;
    /// On the groups' weights.
    WeightPenalty penalty;

    /// Each probe needs a machine fitted without it, so more probes than this cost time and gain little.
    static constexpr std::size_t mostProbes = 12'000;

    /// The first `probeCount` rows are the probes.
    static WordTerms fit(const DataView& rows, std::size_t probeCount, const RunContext& context);
};

/// The model's prior with a bias for each class. The evidence of words leans towards the classes that have more text,
/// which no weight can undo. The biases are fitted with trial weights, to a sample of rows that are each left out.
std::vector<double> priorForWords(const BayesParts& model, const DataView& training, const WeightPenalty& penalty,
                                  double maxWeight, const RunContext& context);

/// The rows without their sparse columns. Those come last, so the others keep their numbers.
DataView withoutSparseColumns(const DataView& rows);

} // namespace thymus
