#pragma once

#include "core/network/family_scores.h"

namespace thymus {

/// Raises BIC by moving one node at a time to another place in an order of the nodes, in which each takes its best
/// parents from those before it (Teyssier and Koller, 2005). One such move can turn many arcs, which hill climbing
/// cannot do without first losing much.
Arcs improveOrder(FamilyScores& scores, Arcs arcs, const RunContext& context);

} // namespace thymus
