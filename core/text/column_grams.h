#pragma once

#include "core/text/gram_table.h"

namespace thymus {

/// The filled table of all texts of a text column, in the order of its labels. The column keeps its latest tables, so
/// folds and learners with the same recipe split its texts once.
std::shared_ptr<const GramTable> gramsOfColumn(const Column& column, const TextRecipe& recipe,
                                               const RunContext& context);

/// Each row's place among the column's labels.
Buffer<Code> textCodesOf(const ColumnView& cells);
/// Empty for a missing cell.
std::string_view textOf(const ColumnView& cells, std::size_t row);
std::size_t textBytesOf(const ColumnView& cells);

} // namespace thymus
