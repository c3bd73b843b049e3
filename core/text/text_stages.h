#pragma once

#include "core/io/output/table.h"
#include "core/text/word_options.h"

namespace thymus {

/// One text after each stage of the Words step that is in use.
Table textStages(std::string_view text, const WordOptions& options, const RunContext& context);
/// A few rows of a sparse column from `firstRow` on, for the features that the first of them has.
Table matrixCorner(const ColumnView& cells, std::size_t firstRow);

} // namespace thymus
