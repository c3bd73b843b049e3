#include "core/network/family_scores.h"

#include "core/base/parallel.h"
#include "core/math/information.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace thymus {

FamilyScores::FamilyScores(const Observations& rows, std::span<const std::size_t> stateCounts,
                           const StructureOptions& options, const RunContext& context)
    : m_rows(rows),
      m_stateCounts(stateCounts),
      m_options(options),
      m_context(context),
      m_totalWeight(rows.totalWeight()),
      m_weighted(std::ranges::any_of(rows.weights, [](double weight) { return weight != 1; })),
      m_rarerRows(stateCounts.size()),
      m_known(stateCounts.size())
{
    parallelFor(stateCounts.size(), [&](std::size_t node) {
        auto& byState = m_rarerRows[node];
        byState.resize(std::max<std::size_t>(stateCounts[node], 1));
        for (RowIndex row = 0; row < rows.rowCount(); ++row)
            byState[rows.columns[node][row]].push_back(row);
        byState.erase(std::ranges::max_element(byState, {}, &std::vector<RowIndex>::size));
    });
}

FamilyScores::Family& FamilyScores::entryOf(std::size_t child, Nodes parents)
{
    std::ranges::sort(parents);
    return m_known[child][parents];
}

std::vector<double> FamilyScores::countsWith(const Table& table, std::size_t node) const
{
    const std::size_t size = table.counts.size();
    std::vector<double> counts = table.counts;
    counts.resize(size * (m_rarerRows[node].size() + 1));
    double* ofState = counts.data();
    for (const std::vector<RowIndex>& rows : m_rarerRows[node]) {
        ofState += size;
        const auto addRows = [&, cells = table.cells.data()](const auto& weightOf) {
#pragma GCC unroll 4
            for (const RowIndex row : rows)
                ofState[cells[row]] += weightOf(row);
        };
        if (m_weighted)
            addRows([weights = m_rows.weights.data()](RowIndex row) { return weights[row]; });
        else
            addRows([](RowIndex /*row*/) { return 1.0; });
        for (std::size_t cell = 0; cell < size; ++cell)
            counts[cell] -= ofState[cell];
    }
    return counts;
}

FamilyScores::Table FamilyScores::tableOf(std::size_t child, const Nodes& parents) const
{
    Table table{{m_totalWeight}, std::vector<std::int32_t>(m_rows.rowCount())};
    const auto add = [&](std::size_t node) {
        const auto size = static_cast<std::int32_t>(table.counts.size());
        table.counts = countsWith(table, node);
        std::int32_t offset = 0;
        for (const std::vector<RowIndex>& rows : m_rarerRows[node]) {
            offset += size;
            for (const RowIndex row : rows)
                table.cells[row] += offset;
        }
    };
    add(child);
    std::ranges::for_each(parents, add);
    return table;
}

double FamilyScores::bicOf(const std::vector<double>& counts, std::size_t states) const
{
    const XLog2x bitsOf;
    double bits = 0;
    for (std::size_t start = 0; start < counts.size(); start += states) {
        double total = 0;
        for (std::size_t cell = start; cell < start + states; ++cell) {
            bits += bitsOf(counts[cell]);
            total += counts[cell];
        }
        bits -= bitsOf(total);
    }
    const std::size_t freeParameters = counts.size() - counts.size() / states;
    return bits * std::numbers::ln2 - std::log(std::max(m_totalWeight, 2.0)) / 2 * static_cast<double>(freeParameters);
}

double FamilyScores::of(std::size_t child, const Nodes& parents)
{
    Family& family = entryOf(child, parents);
    if (std::isnan(family.score))
        family.score = bicOf(tableOf(child, parents).counts, m_rarerRows[child].size() + 1);
    return family.score;
}

std::vector<double> FamilyScores::withEach(std::size_t child, const Nodes& parents, const Nodes& others)
{
    std::vector<double> scores(others.size(), forbidden);
    if (parents.size() >= m_options.maxParents || m_stateCounts[child] < 2)
        return scores;
    std::size_t size = m_stateCounts[child];
    for (const std::size_t parent : parents)
        size *= m_stateCounts[parent];
    Family& family = entryOf(child, parents);
    family.extended.resize(m_stateCounts.size(), missingNumber);
    Nodes unknown;
    for (const std::size_t other : others) {
        if (other == child || m_stateCounts[other] < 2 || size * m_stateCounts[other] > m_options.maxCliqueCells ||
            std::ranges::count(parents, other) > 0)
            family.extended[other] = forbidden;
        else if (std::isnan(family.extended[other]))
            unknown.push_back(other);
    }
    if (!unknown.empty()) {
        const Table table = tableOf(child, parents);
        family.score = std::isnan(family.score) ? bicOf(table.counts, m_stateCounts[child]) : family.score;
        parallelFor(unknown.size(), [&](std::size_t index) {
            m_context.throwIfStopped();
            family.extended[unknown[index]] = bicOf(countsWith(table, unknown[index]), m_stateCounts[child]);
        });
    }
    std::ranges::transform(others, scores.begin(), [&](std::size_t other) { return family.extended[other]; });
    return scores;
}

} // namespace thymus
