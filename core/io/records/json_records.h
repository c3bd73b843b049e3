#pragma once

#include "core/io/opened_table.h"

namespace thymus {

bool isJson(const TableSource& source);
/// A list of objects, an object on each line, or an object that holds such lists. Nested names are joined with dots.
OpenedTable openJson(const TableSource& source);

} // namespace thymus
