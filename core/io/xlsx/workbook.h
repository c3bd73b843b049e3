#pragma once

#include "core/io/opened_table.h"

namespace thymus {

/// Opens the sheet that the options name, or else the first visible one that holds a table.
OpenedTable openWorkbook(const TextBytes& bytes, const ReadOptions& options,
                         const std::vector<std::string>& expectedNames, const RunContext& context);

} // namespace thymus
