#pragma once

#include "core/base/random.h"
#include "core/base/run_context.h"
#include "core/network/observations.h"

namespace thymus {

/// Rows times nodes.
inline constexpr std::size_t maxSampledCells = 500'000'000;

/// An index drawn with the given probabilities. Never one whose probability is 0.
std::size_t drawState(std::span<const double> chances, Random& random);

/// Independent rows, each drawn from parents to children. Every cell is then unknown with chance `missingShare`.
Observations sampleRows(const Network& network, std::size_t count, double missingShare, const RunContext& context);

/// Replaces every row of every table by a draw from the uniform distribution over such rows.
void randomiseTables(Network& network, Random& random);

} // namespace thymus
