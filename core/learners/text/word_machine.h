#pragma once

#include "core/learners/text/presence_term.h"
#include "core/learners/text/word_terms.h"

namespace thymus {

/// A linear support vector machine over all sparse columns, in which a feature is scaled by how much naive Bayes
/// learns from it, after Wang and Manning (2012). Being linear, it is a sum of one term for each column.
/// `counted` has a term for each sparse column, fitted on `rows`. The first `probeCount` rows are the probes.
TermGroup fitWordMachine(const DataView& rows, std::span<const std::shared_ptr<const PresenceTerm>> counted,
                         std::size_t probeCount, const RunContext& context);

} // namespace thymus
