#pragma once

#include "core/learners/interaction/grid_counter.h"

namespace thymus::interaction {

/// The ways in which the search cuts one predictor.
struct PredictorAxes {
    CodedAxisPtr plain;
    /// For a numeric predictor that is refined.
    CodedAxisPtr fine = {};
    CodedAxisPtr steps = {};
    /// For pairs, triples and so on.
    std::vector<CodedAxisPtr> joint = {};
};

/// They are made together, so that the cells are sorted and read once. `jointOrders` counts from pairs on.
PredictorAxes axesOf(const GridCounter& counter, std::size_t predictor, bool refined, std::size_t jointOrders);

} // namespace thymus::interaction
