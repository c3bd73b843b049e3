#pragma once

#include "core/learners/bayes/bayes_model.h"
#include "core/learners/bayes/margin_table.h"
#include "core/learners/catalogue.h"

namespace thymus {

/// The model's evidence for `rows`. With `heldOut` they are rows that it counted, and each row's own count is
/// taken out of the tables.
MarginTable antigensOf(const BayesParts& model, const DataView& rows, bool heldOut, const RunContext& context);

/// Naive Bayes whose attribute weights an artificial immune system evolves.
void addImmuneSearch(Catalogue& catalogue);

} // namespace thymus
