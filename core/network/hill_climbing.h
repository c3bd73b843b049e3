#pragma once

#include "core/network/structure.h"

namespace thymus {

/// Adds, removes and reverses arcs to raise BIC = ln L - (free parameters / 2) ln N on complete rows. It starts from
/// the `fixed` arcs and keeps them. At a peak it walks on for a while without undoing recent moves (tabu search).
/// A free structure is then improved by `improveOrder`.
Arcs climbHill(const Observations& rows, std::span<const std::size_t> stateCounts, const Arcs& fixed,
               const StructureOptions& options, const RunContext& context);

} // namespace thymus
