#pragma once

#include "core/data/column.h"
#include "core/network/network.h"

namespace thymus {

/// Weighted rows with a state, or `unknownState`, for each node of a network.
struct Observations {
    /// A column for each node.
    std::vector<std::vector<State>> columns;
    std::vector<double> weights;

    /// Rows of weight 1 in which nothing is known.
    static Observations unknown(std::size_t nodes, std::size_t rows);

    std::size_t rowCount() const { return weights.size(); }
    double totalWeight() const;
    /// Never observed.
    bool isHidden(std::size_t node) const;
    /// The rows in which some node is unknown.
    std::vector<RowIndex> incompleteRows() const;

    Observations subset(std::span<const RowIndex> rows) const;
    /// Equal rows become one, with the sum of their weights.
    Observations merged() const;
};

/// For each row, its cell in a table over `variables`, the last changing fastest; -1 where one is unknown.
std::vector<std::int32_t> tableCells(const Observations& rows, std::span<const std::size_t> variables,
                                     std::span<const std::size_t> stateCounts);

/// The node's parents and then the node: the variables of its table.
std::vector<std::size_t> familyOf(const Network& network, std::size_t node);

/// Weights in the shape of each node's table.
using FamilyCounts = std::vector<std::vector<double>>;

/// Each table counts the rows in which its whole family is known.
FamilyCounts countFamilies(const Network& network, const Observations& rows);

/// Sets every probability to (count + alpha) / (total + alpha K). A row with no counts is uniform.
void estimateTables(Network& network, const FamilyCounts& counts, double alpha);

} // namespace thymus
