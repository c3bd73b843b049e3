#pragma once

#include "core/export/exported_column.h"

namespace thymus {

/// All that `predict` does to a row, as formulas. Each kind of export is written from this alone.
struct ModelDescription {
    /// Throws an `Error` that names the learner, step or edit that has no formulas.
    explicit ModelDescription(const TrainedModel& model);

    /// Sentences on what the model is and how it decides.
    std::vector<std::string> about;
    std::string modelName;
    std::vector<std::string> classes;
    /// By the `index` of their inputs.
    std::vector<ExportedColumn> columns;
    /// Those on which the results depend, rising.
    std::vector<std::size_t> usedColumns;

    FormulaGraph graph;
    /// The place of the predicted class.
    Formula predicted;
    std::vector<Formula> probabilities;
    /// How many cells hold digits, but no number or date that an export can read. `predict` knows more ways to write
    /// them, so such a row gets no answer, not a different one.
    Formula unreadableCells;

    /// The predicted class, and then the probabilities.
    std::vector<Formula> results() const;
    /// The same with `unreadableCells` last.
    std::vector<Formula> checkedResults() const;
    /// "predicted", and "p(LABEL)" for each class.
    std::vector<std::string> resultNames() const;
    /// Throws an `Error` if a column needs what only the Python module can do.
    void requirePlainColumns() const;
};

} // namespace thymus
