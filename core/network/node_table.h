#pragma once

#include "core/io/output/table.h"
#include "core/network/network.h"

namespace thymus {

/// A node's conditional probabilities: a row for each combination of its parents' states.
Table nodeTable(const Network& network, std::size_t node);
std::vector<Table> nodeTables(const Network& network);

} // namespace thymus
