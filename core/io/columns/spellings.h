#pragma once

#include <string>
#include <string_view>

namespace thymus {

/// Equal for labels that differ only in case, width, blanks, underscores or a final stop.
std::string wordKey(std::string_view label);

/// `wordKey`, except that a short code such as A, a or Aa keeps its case, which may be all that it says.
std::string labelKey(std::string_view label);

} // namespace thymus
