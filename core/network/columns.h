#pragma once

#include "core/binning/binning.h"
#include "core/network/inference.h"
#include "core/network/state_reader.h"
#include "core/network/structure.h"

// Between tables, whose columns have names and labels or numbers, and networks, whose nodes have states.
namespace thymus {

/// A table as networks see it: the class, if there is one, is also one of the predictors. A column that is set
/// aside is left out, unless `network` has a node for it and it is not among the `hidden`.
DataView networkRows(const Dataset& table, const Network& network = {}, const std::vector<std::string>& hidden = {});

/// For each node, the predictor of its name. Names may differ in case and padding.
std::vector<std::optional<std::size_t>> columnsOfNodes(const Network& network, const Schema& schema);

/// A node whose states are the bins.
NetworkNode nodeOfBins(const Attribute& attribute, const Binning& binning);

struct ObservedNetwork {
    /// With cuts for the nodes whose columns hold numbers.
    Network network;
    Observations rows;
};

/// Reads each node's column; a node with none is hidden. Numbers that are not states are cut where the states'
/// names say or else, with a warning, into ranges of equal frequency. Throws `Error` for a label that is no state.
ObservedNetwork observe(Network network, const DataView& rows, const RunContext& context);
/// The names of the nodes that no row observes.
std::vector<std::string> hiddenNodes(const ObservedNetwork& observed);

/// `observe` for a whole table. Refuses one that has no node's column, and warns if a node is hidden while a column
/// is unused, which may be a misspelling.
ObservedNetwork observeTable(const Network& network, const Dataset& table, const std::vector<std::string>& setAside,
                             const RunContext& context);

inline constexpr int defaultNodeBins = 4;

/// A node for each column in use, with learned arcs and counted tables. Numbers are cut into `bins` ranges of equal
/// frequency, unless there are few enough to be states themselves. A column with no value or too many labels is left
/// out with a warning. The table's class is the class node.
ObservedNetwork networkOfTable(const Dataset& table, int bins, StructureOptions options, const RunContext& context);

/// A column of labels for each node.
Dataset tableOfRows(const Network& network, const Observations& rows);
/// The same, and beside each node that has inferred cells their probabilities.
Dataset tableOfInferred(const Network& network, const InferredCells& cells);

} // namespace thymus
