#pragma once

#include "core/base/json.h"
#include "core/base/matrix.h"
#include "core/data/column.h"

namespace thymus {

/// Turns scores into log probabilities: slope × score + a bias for each class. For two classes it is Platt's (1999).
struct Calibration {
    double slope = 1;
    std::vector<double> biases;

    /// `scores` come from models that did not see these rows. With few rows the slope stays near 1 and the biases near
    /// 0.
    static Calibration fit(const Matrix& scores, std::span<const Code> labels, std::span<const double> weights);

    void apply(std::span<double> scores) const;

    Json toJson() const;
    static Calibration fromJson(const Json& json, std::size_t classCount);
};

} // namespace thymus
