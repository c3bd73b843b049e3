#pragma once

#include "core/base/run_context.h"

#include <filesystem>

namespace thymus {

/// A whole file as UTF-8, without its byte order mark. Unless `encoding` is given, it is guessed.
std::string readTextFile(const std::filesystem::path& path, const RunContext& context,
                         const std::string& encoding = {});

} // namespace thymus
