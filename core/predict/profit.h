#pragma once

#include "core/eval/curves.h"
#include "core/eval/decision.h"

namespace thymus {

/// What comes of calling some rows, against calling nobody.
struct CallOutcome {
    double calls = 0;
    /// Called rows of the positive class.
    double positives = 0;
    double profit = 0;
};

/// For a saved model. Unequal costs set the threshold, and equal ones remove it.
Decision withCosts(Decision decision, double falsePositive, double falseNegative);
/// A threshold and costs that were chosen for another class are dropped.
Decision withPositive(const Decision& decision, Code positive);

/// Calls in order of falling probability. A call to a positive row saves the cost of a miss, and any other call has the
/// cost of a false alarm.
class ProfitCurve {
public:
    /// From the curve of the positive class, on which both sides occur, scaled to `rowCount` rows.
    ProfitCurve(ClassCurve curve, const Decision& decision, double rowCount);

    const ClassCurve& classCurve() const { return m_curve; }
    double rowCount() const { return m_rowCount; }
    /// Rows of equal probability are called in random order.
    CallOutcome top(double calls) const;
    CallOutcome fromProbability(double least) const;
    CallOutcome everybody() const { return top(m_rowCount); }

private:
    CallOutcome outcomeAt(const OperatingPoint& point) const;

    ClassCurve m_curve;
    Decision m_decision;
    double m_rowCount;
};

} // namespace thymus
