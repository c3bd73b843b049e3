#pragma once

#include "core/io/table_reader.h"

namespace thymus {

inline constexpr std::size_t maxTextFiles = 2'000'000;

/// By its name, it is no image and no table. Collections of mail often have files without an extension.
bool isTextFile(const std::filesystem::path& path);
/// A folder in which more than two thirds of the files are such.
bool holdsTextFiles(const std::filesystem::path& path);

/// A row for each text file: its path within the folder, which is set aside, its text, and as the class the subfolder
/// that holds it. If no file is in a subfolder there is no class. A file that is not text is skipped with a warning.
LoadedTable readTextFolder(const std::filesystem::path& folder, const ReadOptions& options, const RunContext& context);

} // namespace thymus
