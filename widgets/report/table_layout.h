#pragma once

#include "core/io/output/table.h"

class QFont;

namespace thymus {

/// Some columns of a table, which together fill the width of the page.
struct TablePart {
    std::vector<std::size_t> columns;
    std::vector<double> widths;
};

/// Cells wrap between words, and numbers last. A table that is still too wide continues in further parts, with its
/// columns of words repeated. `padding` is that of both sides of a cell together.
std::vector<TablePart> layOutTable(const Table& table, const QFont& font, double room, double padding);

} // namespace thymus
