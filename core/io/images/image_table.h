#pragma once

#include "core/io/table_reader.h"

// What lets the table reader take images in place of a file.
namespace thymus {

inline constexpr const char* imageFormatName = "Images";

/// A folder, or a single image.
bool holdsImages(const std::filesystem::path& path);

/// Whether a model with this schema needs nothing but the features of images.
bool predictsFromImages(const Schema& schema);

/// `readImageFolder`, with its warnings as findings.
LoadedTable readImageTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context);

} // namespace thymus
