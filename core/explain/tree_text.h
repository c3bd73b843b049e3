#pragma once

#include "core/learners/model.h"

namespace thymus {

/// A line for each node, indented by its depth.
std::string treeText(const Schema& schema, const TreeOutline& node, const std::string& indent = {});

} // namespace thymus
