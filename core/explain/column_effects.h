#pragma once

#include "core/io/output/table.h"
#include "core/learners/model.h"

namespace thymus {

/// How much each column changes a model's predictions, with all of its terms together.
struct ColumnEffects {
    enum class Unit {
        /// For a model whose score is a sum of terms.
        LogOdds,
        /// Of probability, for any other.
        PercentagePoints
    };

    struct Line {
        std::string name;
        /// None for evidence that belongs to no one column, such as that of similar rows.
        std::optional<std::size_t> predictor;
        double effect = 0;
    };

    Unit unit = Unit::LogOdds;
    /// The largest first. A column that the model does not use has no line.
    std::vector<Line> lines = {};
    std::size_t rows = 0;

    std::string unitText() const;
    /// One sentence on what the numbers are.
    std::string definition() const;
    Table table(const std::string& modelName) const;
};

/// On a sample of the rows, which need no class.
ColumnEffects columnEffects(const Model& model, const DataView& rows, const RunContext& context);

} // namespace thymus
