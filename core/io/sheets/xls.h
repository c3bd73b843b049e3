#pragma once

#include "core/io/opened_table.h"

namespace thymus {

bool isXls(const TableSource& source);
/// A workbook of Excel 97 to 2003.
OpenedTable openXls(const TableSource& source);

} // namespace thymus
