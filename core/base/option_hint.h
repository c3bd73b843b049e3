#pragma once

#include <string>
#include <string_view>

// A message gives its remedy in words that also fit the window. Only the command line adds the option's name.
namespace thymus {

/// Such as " (--quote none)" on the command line, and empty elsewhere.
std::string optionHint(std::string_view option);
/// For the rest of the process.
void enableOptionHints();

} // namespace thymus
