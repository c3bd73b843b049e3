#pragma once

#include "core/eval/predictions.h"

namespace thymus {

/// The rows called positive from one probability up.
struct OperatingPoint {
    double threshold = 0;
    double truePositives = 0;
    double falsePositives = 0;

    bool operator==(const OperatingPoint&) const = default;
};

/// One class against the rest, from which ROC, precision-recall and lift are drawn.
struct ClassCurve {
    /// From an infinite threshold down.
    std::vector<OperatingPoint> points;
    double positives = 0;
    double negatives = 0;
    /// Ties count half. Both are NaN where they are undefined, and exact however few points are kept.
    double auc = missingNumber;
    double averagePrecision = missingNumber;
    /// The variances of the `rowPlacements` of either side, divided by n.
    double positiveSpread = 0;
    double negativeSpread = 0;

    double recall(const OperatingPoint& point) const { return point.truePositives / positives; }
    double falsePositiveRate(const OperatingPoint& point) const { return point.falsePositives / negatives; }
};

enum class CurveDetail {
    None,
    /// Points about a thousandth of the chart apart.
    Drawing,
    /// A point for each distinct probability.
    Full
};

ClassCurve classCurve(const Predictions& predictions, Code positive, CurveDetail detail);

/// For each row, the share of the other side's rows that it is rightly ranked against; ties count half. The mean over
/// either side is the curve's AUC.
std::vector<double> rowPlacements(const Predictions& predictions, Code positive, const ClassCurve& curve);

struct CalibrationBin {
    double meanProbability = 0;
    double observedShare = 0;
    double rows = 0;
};

/// Ten bins of equal width, without the empty ones.
std::vector<CalibrationBin> calibration(const Predictions& predictions, Code positive);

} // namespace thymus
