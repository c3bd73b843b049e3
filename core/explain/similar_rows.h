#pragma once

#include "core/explain/calculation.h"

namespace thymus {

/// The few stored training rows that are nearest, nearest first. Empty unless the model compares rows with them. Their
/// own points are no guide to what counted: those of a wide kernel are large and cancel each other.
std::vector<SimilarRow> nearestRows(const Model& model, const DataView& rows, std::size_t row);

double pointsOf(const SimilarRow& row, Contrast contrast);

/// With `training`, the rows that the model was fitted on, it also shows their first cells.
Table similarRowsTable(const Schema& schema, const std::vector<SimilarRow>& nearest,
                       const DataView* training = nullptr);

} // namespace thymus
