#pragma once

#include "core/data/column.h"

namespace thymus {

/// Whether a text column holds sentences, in any language, rather than names, addresses or identifiers.
bool holdsSentences(const Attribute& attribute);
/// The same without the help of a column's name.
bool isWrittenAsSentences(const std::vector<std::string>& labels);

/// About how many words a text has. Scripts without spaces, such as Chinese and Thai, are measured by their letters.
double roughWordCount(std::string_view text);

} // namespace thymus
