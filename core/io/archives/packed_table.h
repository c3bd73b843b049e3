#pragma once

#include "core/io/opened_table.h"

namespace thymus {

// A table of any other format inside an archive. An archive inside an archive is refused.

bool isGzip(const TableSource& source);
OpenedTable openGzip(const TableSource& source);

bool isZip(const TableSource& source);
/// Opens the file that the options name, or else the largest table.
OpenedTable openZip(const TableSource& source);

} // namespace thymus
