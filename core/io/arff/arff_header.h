#pragma once

#include "core/io/opened_table.h"

namespace thymus {

/// Whether the first line that is no comment starts with @relation or @attribute.
bool isArff(const TableSource& source);

OpenedTable openArff(const TableSource& source);

} // namespace thymus
