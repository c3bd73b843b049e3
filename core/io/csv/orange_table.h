#pragma once

#include "core/io/opened_table.h"

namespace thymus {

/// Orange's three header lines of names, types and roles, or its one line with names such as cD#play.
bool isOrangeTable(const TableSource& source);
OpenedTable openOrangeTable(const TableSource& source);

} // namespace thymus
