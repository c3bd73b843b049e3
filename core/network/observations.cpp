#include "core/network/observations.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace thymus {

Observations Observations::unknown(std::size_t nodes, std::size_t rows)
{
    return {std::vector(nodes, std::vector(rows, unknownState)), std::vector(rows, 1.0)};
}

double Observations::totalWeight() const
{
    return std::accumulate(weights.begin(), weights.end(), 0.0);
}

bool Observations::isHidden(std::size_t node) const
{
    return std::ranges::all_of(columns[node], [](State state) { return state == unknownState; });
}

std::vector<RowIndex> Observations::incompleteRows() const
{
    // Only the unknown state has the sign bit.
    std::vector<State> signs(rowCount());
    for (const std::vector<State>& column : columns)
        std::ranges::transform(signs, column, signs.begin(), std::bit_or<State>());
    std::vector<RowIndex> rows;
    for (RowIndex row = 0; row < signs.size(); ++row) {
        if (signs[row] < 0)
            rows.push_back(row);
    }
    return rows;
}

Observations Observations::subset(std::span<const RowIndex> rows) const
{
    Observations part = unknown(columns.size(), rows.size());
    std::ranges::transform(rows, part.weights.begin(), [&](RowIndex row) { return weights[row]; });
    parallelFor(columns.size(), [&](std::size_t node) {
        std::ranges::transform(rows, part.columns[node].begin(), [&](RowIndex row) { return columns[node][row]; });
    });
    return part;
}

Observations Observations::merged() const
{
    std::vector<std::uint64_t> hashes(rowCount());
    for (const std::vector<State>& column : columns) {
        for (std::size_t row = 0; row < hashes.size(); ++row)
            hashes[row] =
                (std::rotl(hashes[row], 23) + static_cast<std::uint64_t>(column[row] + 2)) * 0x9E3779B97F4A7C15;
    }
    const auto same = [&](RowIndex a, RowIndex b) {
        return hashes[a] == hashes[b] &&
               std::ranges::all_of(columns, [&](auto& cells) { return cells[a] == cells[b]; });
    };

    constexpr RowIndex vacant = std::numeric_limits<RowIndex>::max();
    std::vector<RowIndex> buckets(std::bit_ceil(2 * rowCount() + 1), vacant);
    const std::size_t mask = buckets.size() - 1;
    std::vector<RowIndex> firsts;
    std::vector<double> sums;
    for (RowIndex row = 0; row < rowCount(); ++row) {
        if (weights[row] <= 0)
            continue;
        std::size_t slot = (hashes[row] >> 32) & mask;
        while (buckets[slot] != vacant && !same(firsts[buckets[slot]], row))
            slot = (slot + 1) & mask;
        if (buckets[slot] == vacant) {
            buckets[slot] = static_cast<RowIndex>(firsts.size());
            firsts.push_back(row);
            sums.push_back(0);
        }
        sums[buckets[slot]] += weights[row];
    }
    Observations distinct = subset(firsts);
    distinct.weights = std::move(sums);
    return distinct;
}

std::vector<std::int32_t> tableCells(const Observations& rows, std::span<const std::size_t> variables,
                                     std::span<const std::size_t> stateCounts)
{
    std::vector<std::int32_t> cells(rows.rowCount());
    for (const std::size_t variable : variables) {
        const auto count = static_cast<std::int32_t>(stateCounts[variable]);
        std::ranges::transform(cells, rows.columns[variable], cells.begin(), [count](std::int32_t cell, State state) {
            return (cell | state) < 0 ? -1 : cell * count + state;
        });
    }
    return cells;
}

std::vector<std::size_t> familyOf(const Network& network, std::size_t node)
{
    std::vector<std::size_t> family = network.nodes[node].parents;
    family.push_back(node);
    return family;
}

FamilyCounts countFamilies(const Network& network, const Observations& rows)
{
    const std::vector<std::size_t> stateCounts = network.stateCounts();
    FamilyCounts counts(network.size());
    parallelFor(network.size(), [&](std::size_t node) {
        counts[node].resize(network.nodes[node].table.size());
        const std::vector<std::int32_t> cells = tableCells(rows, familyOf(network, node), stateCounts);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            if (cells[row] >= 0)
                counts[node][cells[row]] += rows.weights[row];
        }
    });
    return counts;
}

void estimateTables(Network& network, const FamilyCounts& counts, double alpha)
{
    // Counts that EM drives towards 0 would end as subnormal numbers, which are very slow.
    constexpr double negligible = 1e-60;
    for (std::size_t index = 0; index < network.size(); ++index) {
        NetworkNode& node = network.nodes[index];
        std::ranges::transform(counts[index], node.table.begin(),
                               [alpha](double count) { return count < negligible ? alpha : count + alpha; });
        for (std::size_t row = 0; row < node.rowCount(); ++row)
            normalise(node.row(row));
    }
}

} // namespace thymus
