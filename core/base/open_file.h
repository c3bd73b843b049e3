#pragma once

#include <filesystem>

class QFile;

namespace thymus {

/// Also for a name that is not valid UTF-8, as old archives leave them, and which Qt alone cannot spell.
bool openForReading(QFile& file, const std::filesystem::path& path);

} // namespace thymus
