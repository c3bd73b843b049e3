#pragma once

#include "core/io/opened_table.h"

namespace thymus {

/// Whether the first line that is no comment starts with @relation or @attribute.
bool isArff(const TextBytes& text, std::size_t offset);

OpenedTable openArff(const TextBytes& text, std::size_t offset, const RunContext& context);

} // namespace thymus
