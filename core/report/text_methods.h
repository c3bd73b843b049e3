#pragma once

#include "core/eval/plan.h"
#include "core/learners/catalogue.h"

namespace thymus {

/// For the methods of a report: how the experiment's models read text. Empty if the schema has no text.
std::string textMethodsParagraph(const Schema& schema, const Experiment& experiment);

} // namespace thymus
