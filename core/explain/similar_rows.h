#pragma once

#include "core/explain/calculation.h"

namespace thymus {

/// The training rows that add most to the log odds or take most from them, and what all the others add.
struct WeightiestRows {
    std::vector<SimilarRow> rows;
    std::size_t otherCount = 0;
    double otherPoints = 0;
};

/// Empty unless the model compares rows with training rows.
WeightiestRows weightiestRows(const Model& model, const DataView& rows, std::size_t row, Contrast contrast);

double pointsOf(const SimilarRow& row, Contrast contrast);

/// With `training`, the rows that the model was fitted on, it also shows their first cells.
Table similarRowsTable(const Schema& schema, const WeightiestRows& weightiest, Contrast contrast,
                       const DataView* training = nullptr);

} // namespace thymus
