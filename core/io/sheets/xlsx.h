#pragma once

#include "core/io/opened_table.h"

namespace thymus {

bool isXlsx(const TableSource& source);
OpenedTable openXlsx(const TableSource& source);

} // namespace thymus
