#pragma once

#include "core/io/opened_table.h"

namespace thymus {

// Value labels take the place of their codes, and declared missing codes are missing.

bool isSpss(const TableSource& source);
OpenedTable openSpss(const TableSource& source);

bool isStata(const TableSource& source);
OpenedTable openStata(const TableSource& source);

bool isSas(const TableSource& source);
/// Value labels come from a catalogue beside the file: one with the same name, or formats.sas7bcat.
OpenedTable openSas(const TableSource& source);

} // namespace thymus
