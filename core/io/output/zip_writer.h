#pragma once

#include <string>
#include <utility>
#include <vector>

namespace thymus {

/// The bytes of a zip archive of these names and contents, in this order.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

} // namespace thymus
