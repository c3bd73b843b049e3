#pragma once

#include <optional>
#include <string_view>

namespace thymus {

/// Counts the commas of a padded text, if `csvCell` would leave every cell between its commas and line ends as it
/// is. It may also say no to some harmless cells, such as -1e-5.
std::optional<std::size_t> commasBetweenBareCells(std::string_view text);

} // namespace thymus
