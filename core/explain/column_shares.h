#pragma once

#include "core/explain/calculation.h"

namespace thymus {

/// The same sum as `parts`, with one line for each predictor that they use, in the schema's order, and then the lines
/// that belong to no predictor. Every weight is 1. A term of several predictors is shared equally among them, which is
/// the Shapley value of evidence that needs them all. Each line has the cell of `rows` at `row` as its value, and no
/// `words`: call `splitIntoWords` first to get a line for each word of a text.
std::vector<Contribution> sharedAmongColumns(std::vector<Contribution> parts, const DataView& rows, std::size_t row);

/// What those lines add to the log odds, by row and predictor, for a batch with a contrast for each row. None unless
/// the model has `visitLines`.
std::optional<Matrix> logOddsByColumn(const Model& model, const DataView& rows, std::span<const Contrast> contrasts);

} // namespace thymus
