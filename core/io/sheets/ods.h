#pragma once

#include "core/io/opened_table.h"

namespace thymus {

bool isOds(const TableSource& source);
OpenedTable openOds(const TableSource& source);

} // namespace thymus
