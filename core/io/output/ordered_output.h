#pragma once

#include "core/base/files.h"
#include "core/base/run_context.h"

namespace thymus {

/// Makes the pieces of a long text on all cores and hands them to `sink` in order, holding only a few at a time.
/// `format` appends to a text that starts empty. Reports progress.
void writeInOrder(std::size_t pieces, const std::function<void(std::size_t piece, std::string& text)>& format,
                  const ByteSink& sink, const RunContext& context);

} // namespace thymus
