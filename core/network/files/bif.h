#pragma once

#include "core/network/network.h"

// The Bayesian Interchange Format 0.15, with the variations that JavaBayes, bnlearn, pgmpy and aGrUM write.
namespace thymus {

/// Throws an `Error` that gives the line.
Network parseBif(std::string_view text);
/// Names are reduced to plain identifiers, which is all that some readers take; properties keep the real ones.
std::string bifText(const Network& network);

} // namespace thymus
