#pragma once

#include "core/io/output/table.h"

#include <functional>

class QPushButton;

namespace thymus {

/// Its menu copies the table for Word, LaTeX, Markdown or CSV. `table` is called at each use.
QPushButton* makeCopyTableButton(const std::function<Table()>& table);
QPushButton* makeExportTableButton(const std::function<Table()>& table);

} // namespace thymus
