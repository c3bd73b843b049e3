#include "core/learners/row_weights.h"

#include "core/data/row_sample.h"
#include "core/math/softmax.h"

#include <algorithm>

namespace thymus {
namespace {

/// Of the weights above 0.
struct WeightTally {
    double count = 0;
    double sum = 0;
    double smallest = std::numeric_limits<double>::infinity();
    double largest = 0;
    bool whole = true;

    void add(double weight)
    {
        if (weight <= 0)
            return;
        ++count;
        sum += weight;
        smallest = std::min(smallest, weight);
        largest = std::max(largest, weight);
        whole = whole && weight == std::floor(weight);
    }

    double unit() const
    {
        constexpr double largestLeastCount = 20;
        const bool counts = whole && (smallest == 1 || (smallest <= largestLeastCount && largest > smallest + 1));
        if (count == 0 || counts)
            return 1;
        // Equal weights must become exactly 1.
        return smallest == largest ? largest : sum / count;
    }
};

WeightTally tallyOfWeights(const DataView& rows)
{
    WeightTally tally;
    for (const double weight : rows.weights())
        tally.add(weight);
    return tally;
}

std::vector<double> unitsByClass(const DataView& rows)
{
    std::vector<WeightTally> tallies(rows.classCount());
    for (std::size_t row = 0; rows.isWeighted() && row < rows.rowCount(); ++row)
        tallies[rows.labels()[row]].add(rows.weights()[row]);
    // A class without rows gets the smallest unit, so that it stays the least likely.
    const auto lightest = std::ranges::min_element(
        tallies, {}, [](const WeightTally& tally) { return std::pair(tally.count == 0, tally.unit()); });
    std::vector<double> units(tallies.size());
    std::ranges::transform(tallies, units.begin(),
                           [&](const WeightTally& tally) { return (tally.count > 0 ? tally : *lightest).unit(); });
    return units;
}

template <class UnitOfRow>
DataView withWeightsDivided(const DataView& rows, const UnitOfRow& unitOf)
{
    std::vector<double> weights(rows.rowCount());
    for (std::size_t row = 0; row < weights.size(); ++row)
        weights[row] = rows.weights()[row] / unitOf(row);
    return rows.withWeights(std::move(weights));
}

} // namespace

DataView withUsualScale(const DataView& rows)
{
    const double unit = rows.isWeighted() ? tallyOfWeights(rows).unit() : 1;
    return unit == 1 ? rows : withWeightsDivided(rows, [unit](std::size_t /*row*/) { return unit; });
}

DataView withCountableWeights(const DataView& rows)
{
    return rows.isWeighted() && tallyOfWeights(rows).largest < 1 ? withUsualScale(rows) : rows;
}

ScaledClasses::ScaledClasses(const DataView& rows) : m_units(unitsByClass(originalRows(rows))), m_rows(rows)
{
    if (std::ranges::count(m_units, 1.0) < std::ssize(m_units))
        m_rows = withWeightsDivided(rows, [&](std::size_t row) { return m_units[rows.labels()[row]]; });
}

std::vector<double> ScaledClasses::restored(std::vector<double> logPrior) const
{
    if (std::ranges::min(m_units) == std::ranges::max(m_units))
        return logPrior;
    // P(c) × unit(c), normalised.
    for (std::size_t c = 0; c < logPrior.size(); ++c)
        logPrior[c] += std::log(m_units[c]);
    std::vector<double> shares = logPrior;
    const double logTotal = softmax(shares);
    for (double& score : logPrior)
        score -= logTotal;
    return logPrior;
}

} // namespace thymus
