#pragma once

#include "core/explain/what_if.h"
#include "core/io/output/table.h"

namespace thymus {

/// A nomogram as clinical papers print it (Harrell, 2015): each predictor's value gives points, and their total gives
/// the probability. The predictor with the widest range of log odds runs from 0 to 100 points.
struct PointsNomogram {
    struct Tick {
        /// A label, a number, or a range in which the points do not change.
        std::string value;
        double points = 0;
    };

    struct Scale {
        std::string predictor;
        /// Numbers rise.
        std::vector<Tick> ticks = {};
        /// A value between two ticks has points between theirs.
        bool continuous = false;
    };

    /// Such as "Churn = Yes".
    std::string outcome;
    /// The widest first.
    std::vector<Scale> scales = {};
    /// Predictors with narrower ranges than these, which stay at their median or mode.
    std::size_t heldPredictors = 0;
    /// log odds = atZero + perPoint × total points
    double atZero = 0;
    double perPoint = 0;

    double mostPoints() const;
    double totalFor(double probability) const;
    /// Round probabilities that some total reaches, those that most deserve a label first.
    std::vector<double> probabilityTicks() const;
    Table table() const;
};

inline constexpr std::size_t mostNomogramScales = 20;

/// Throws `Error` unless there are two classes, and the model's log odds are a sum with one part for each predictor.
PointsNomogram pointsNomogramOf(const Model& model, const DataView& rows, const std::vector<WhatIfScale>& scales,
                                Code target, const RunContext& context);

/// The step of 1, 2 or 5 times a power of ten that cuts `length` into at most `parts`.
double roundStep(double length, double parts);

} // namespace thymus
