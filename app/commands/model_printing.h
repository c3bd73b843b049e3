#pragma once

#include "core/eval/importance.h"
#include "core/eval/trained_model.h"

namespace thymus {

/// What commands print about a model beside its scores or weights. Either part may be absent.
struct ModelDetails {
    const TrainedModel* trained = nullptr;
    const Importance* importance = nullptr;

    /// The fields `tuning`, `odds_ratios` and `importance`.
    void addTo(Json& answer) const;
    /// Their tables, each after a blank line.
    std::string text(const Spec& learner) const;
};

} // namespace thymus
