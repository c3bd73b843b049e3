#pragma once

#include "core/eval/metrics.h"
#include "core/eval/trained_model.h"

namespace thymus {

/// What a model says of some rows, without their cells.
struct Answers {
    TrainedModel model;
    /// A row of classes for each row.
    Matrix probabilities;
    /// `missingCode` for a row whose class is absent or unknown.
    std::vector<Code> truth;
    /// Empty when every row counts once.
    std::vector<double> weights;

    /// One after another. There is at least one.
    static Answers concatenated(std::span<const Answers> pieces);

    Code predicted(std::size_t row) const { return model.decision.decide(probabilities.row(row)); }
    /// Rows by predicted class.
    std::vector<std::size_t> counts() const;
    /// Under the model's decision; none if no row has a class that the model knows.
    std::optional<Metrics> scores() const;
    std::string countsText() const;
    /// A sentence each; empty if there are no scores, or the model has no threshold.
    std::string scoresText() const;
    std::string thresholdText() const;
};

} // namespace thymus
