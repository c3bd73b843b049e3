#pragma once

#include "core/io/opened_table.h"

namespace thymus {

bool isSqlite(const TableSource& source);
/// Opens the table that the options name, or else the one with the most rows. The file is only read.
OpenedTable openSqlite(const TableSource& source);

} // namespace thymus
