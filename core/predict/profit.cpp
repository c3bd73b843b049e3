#include "core/predict/profit.h"

#include <algorithm>
#include <cmath>

namespace thymus {

Decision withCosts(Decision decision, double falsePositive, double falseNegative)
{
    decision.falsePositiveCost = falsePositive;
    decision.falseNegativeCost = falseNegative;
    decision.threshold = falsePositive == falseNegative ? std::nullopt : std::optional(decision.costThreshold());
    return decision;
}

Decision withPositive(const Decision& decision, Code positive)
{
    return positive == decision.positive ? decision : Decision{positive};
}

ProfitCurve::ProfitCurve(ClassCurve curve, const Decision& decision, double rowCount)
    : m_curve(std::move(curve)), m_decision(decision), m_rowCount(rowCount)
{
}

// profit = TP × cost of a miss - FP × cost of a false alarm, which is the cost of calling nobody less that of the
// calls.
CallOutcome ProfitCurve::outcomeAt(const OperatingPoint& point) const
{
    const double scale = m_rowCount / (m_curve.positives + m_curve.negatives);
    const double hits = scale * point.truePositives;
    const double alarms = scale * point.falsePositives;
    return {hits + alarms, hits, hits * m_decision.falseNegativeCost - alarms * m_decision.falsePositiveCost};
}

CallOutcome ProfitCurve::top(double calls) const
{
    const auto next = std::ranges::lower_bound(m_curve.points, calls, {},
                                               [this](const OperatingPoint& point) { return outcomeAt(point).calls; });
    if (next == m_curve.points.begin())
        return {};
    const CallOutcome from = outcomeAt(next[-1]);
    if (next == m_curve.points.end())
        return from;
    const CallOutcome to = outcomeAt(*next);
    const double share = (calls - from.calls) / (to.calls - from.calls);
    return {calls, std::lerp(from.positives, to.positives, share), std::lerp(from.profit, to.profit, share)};
}

CallOutcome ProfitCurve::fromProbability(double least) const
{
    // The first point has an infinite threshold.
    return outcomeAt(std::ranges::upper_bound(m_curve.points, least, std::greater(), &OperatingPoint::threshold)[-1]);
}

} // namespace thymus
