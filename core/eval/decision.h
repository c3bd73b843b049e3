#pragma once

#include "core/base/json.h"
#include "core/data/column.h"

#include <optional>

namespace thymus {

/// How probabilities become a predicted class.
struct Decision {
    Code positive = 0;
    /// Predict `positive` from this probability up, and otherwise the likeliest other class. Without a
    /// threshold the likeliest class wins, and ties go to the first.
    std::optional<double> threshold = {};
    double falsePositiveCost = 1;
    double falseNegativeCost = 1;

    Code decide(std::span<const double> probabilities) const;
    /// The threshold with the least expected cost, if the probabilities are calibrated.
    double costThreshold() const { return falsePositiveCost / (falsePositiveCost + falseNegativeCost); }

    Json toJson() const;
    static Decision fromJson(const Json& json, std::size_t classCount);
    bool operator==(const Decision&) const = default;
};

} // namespace thymus
