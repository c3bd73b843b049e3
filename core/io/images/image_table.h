#pragma once

#include "core/io/table_reader.h"

// What lets the table reader take images in place of a file.
namespace thymus {

/// A folder, or a single image.
bool holdsImages(const std::filesystem::path& path);

/// Whether a model with this schema needs nothing but the features of images.
bool predictsFromImages(const Schema& schema);

/// `readImageFolder`, with its warnings as findings.
LoadedTable readImageTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context);

/// The options, with the image table's own role for every column that they leave open, so that none is guessed.
ReadOptions withImageRoles(ReadOptions options, const Dataset& images);

} // namespace thymus
