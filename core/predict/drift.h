#pragma once

#include "core/eval/trained_model.h"
#include "core/io/output/table.h"

namespace thymus {

/// How one predictor's cells in new rows differ from those of the training rows.
struct ColumnDrift {
    /// `Unclear`: the index is not small, but chance could give it with so few rows.
    enum class Level { Small, Unclear, Moderate, Large };

    std::size_t predictor = 0;
    /// The population stability index.
    double index = 0;
    Level level = Level::Small;
    /// For each bin that holds any rows: its text and its shares of the rows.
    std::vector<std::string> bins = {};
    std::vector<double> training = {};
    std::vector<double> now = {};

    /// "small", "unclear", "moderate" or "large".
    std::string levelKey() const;
};

struct Drift {
    /// Of the predictors that the model reads and the rows have, by falling level and index.
    std::vector<ColumnDrift> columns;
    /// Why there are none.
    std::string obstacle;

    static Drift of(const TrainedModel& model, const DataView& rows, const RunContext& context);

    /// A sentence that names the columns whose drift is large; empty if there are none.
    std::string warning(const Schema& schema) const;
    Table table(const Schema& schema) const;
};

} // namespace thymus
