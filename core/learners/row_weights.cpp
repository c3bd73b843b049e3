#include "core/learners/row_weights.h"

#include "core/base/random.h"
#include "core/data/row_sample.h"
#include "core/data/row_ties.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace thymus {
namespace {

/// Of the weights above 0.
struct WeightTally {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double smallest = std::numeric_limits<double>::infinity();
    double largest = 0;
    bool whole = true;

    void add(double weight)
    {
        if (weight <= 0)
            return;
        ++count;
        sum += weight;
        squares += weight * weight;
        smallest = std::min(smallest, weight);
        largest = std::max(largest, weight);
        whole = whole && weight == std::floor(weight);
    }

    /// With `effective`, the weights then add up to Kish's (sum w)² / sum w², and otherwise to their number.
    double unit(bool frequencies, bool effective) const
    {
        constexpr double smallMean = 3;
        // Oversampling gives a class's rows weights within 1 of each other.
        const bool counts = (smallest == 1 && sum <= smallMean * count) || (frequencies && largest > smallest + 1);
        if (count == 0 || (whole && counts))
            return 1;
        // Equal weights must become exactly 1.
        if (smallest == largest)
            return largest;
        return effective ? squares / sum : sum / count;
    }
};

/// The rows are no more than the combinations of their values, and are a good part of them.
bool isFrequencyTable(const DataView& rows)
{
    const std::size_t most = 16 * rows.rowCount();
    std::size_t cells = rows.classCount();
    for (std::size_t predictor = 0; predictor < rows.predictorCount() && cells <= most; ++predictor) {
        const ColumnView column = rows.predictor(predictor);
        if (column.attribute().isSparse())
            return false;
        constexpr std::size_t mostValues = 100;
        std::set<double> values;
        for (std::size_t row = 0; row < column.size() && values.size() <= mostValues; ++row) {
            if (!column.isMissing(row))
                values.insert(column.isNumeric() ? column.number(row) : column.code(row));
        }
        if (values.size() > mostValues)
            return false;
        cells *= std::max<std::size_t>(values.size(), 1);
    }
    return rows.rowCount() <= cells && cells <= most;
}

/// Of each row from its partner, as a share of the mean squared distance between any two rows.
std::vector<double> distancesToPartners(const DataView& rows, std::span<const RowIndex> partners, bool exactCopies)
{
    std::vector<double> distances(rows.rowCount());
    const double share = 1 / static_cast<double>(rows.predictorCount());
    for (std::size_t predictor = 0; predictor < rows.predictorCount() && !exactCopies; ++predictor) {
        const ColumnView cells = rows.predictor(predictor);
        const bool text = cells.attribute().isSparse();
        const auto gap = [&](std::size_t row, std::size_t other) -> double {
            if (text || !cells.isNumeric())
                return text || cells.code(row) != cells.code(other) ? 1 : 0;
            const double difference = cells.number(row) - cells.number(other);
            return std::isnan(difference) ? 0 : difference * difference;
        };
        double usual = 1e-300;
        for (std::size_t row = 0; row < cells.size(); ++row)
            usual += gap(row, deriveSeed(0, row) % cells.size()) / static_cast<double>(cells.size());
        for (std::size_t row = 0; row < cells.size(); ++row)
            distances[row] += share * gap(row, partners[row]) / usual;
    }
    return distances;
}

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
    const bool frequencies = rows.isWeighted() && isFrequencyTable(rows);
    std::vector<double> units(tallies.size());
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t c = 0; c < units.size(); ++c) {
        units[c] = tallies[c].unit(frequencies, true);
        least = tallies[c].count > 0 ? std::min(least, units[c]) : least;
    }
    // A class without rows gets the smallest unit, so that it stays the least likely.
    for (std::size_t c = 0; c < units.size() && std::isfinite(least); ++c)
        units[c] = tallies[c].count > 0 ? units[c] : least;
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
    const double unit = rows.isWeighted() ? tallyOfWeights(rows).unit(isFrequencyTable(rows), false) : 1;
    return unit == 1 ? rows : withWeightsDivided(rows, [unit](std::size_t /*row*/) { return unit; });
}

DataView withCountableWeights(const DataView& rows)
{
    return rows.isWeighted() && tallyOfWeights(rows).largest < 1 ? withUsualScale(rows) : rows;
}

DataView distinctRows(const DataView& rows)
{
    constexpr double nearCopy = 0.1;
    DataView originals = originalRows(rows);
    const RowTies* ties = rows.ties();
    if (ties == nullptr || ties->groups.empty())
        return originals;
    // A row's partner is the first of its group and class.
    std::unordered_map<std::size_t, RowIndex> firsts;
    std::vector<RowIndex> partners(originals.rowCount());
    for (RowIndex row = 0; row < partners.size(); ++row) {
        const std::size_t key = ties->groups[originals.sourceRows()[row]] * rows.classCount() + originals.labels()[row];
        partners[row] = firsts.try_emplace(key, row).first->second;
    }
    const std::vector<double> distances = distancesToPartners(originals, partners, ties->by.group.empty());
    std::vector<double> weights(originals.weights().begin(), originals.weights().end());
    std::vector<RowIndex> kept;
    for (RowIndex row = 0; row < partners.size(); ++row) {
        if (partners[row] != row && distances[row] < nearCopy)
            weights[partners[row]] += weights[row];
        else
            kept.push_back(row);
    }
    return originals.withWeights(std::move(weights)).subset(kept);
}

ScaledClasses::ScaledClasses(const DataView& rows) : m_units(unitsByClass(distinctRows(rows))), m_rows(rows)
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
