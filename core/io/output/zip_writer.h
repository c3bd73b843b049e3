#pragma once

#include "core/base/files.h"

#include <string>
#include <utility>
#include <vector>

namespace thymus {

/// The bytes of a zip archive of these names and contents, in this order.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

/// Replaces a small member of an archive in a scratch folder by what `rewrite` makes of it, packed quickly. The new
/// member may be larger than memory.
void rewriteZipMember(const std::filesystem::path& archive, const std::string& name,
                      const std::function<void(std::string old, const ByteSink& sink)>& rewrite);

} // namespace thymus
