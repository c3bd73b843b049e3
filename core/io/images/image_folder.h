#pragma once

#include "core/base/run_context.h"
#include "core/data/dataset.h"

#include <filesystem>

namespace thymus {

inline constexpr std::size_t maxImages = 1'000'000;

/// Whether the name has the ending of an image format.
bool isImageFile(const std::filesystem::path& path);

/// A row for each image in or below a folder, or for a single image, in the order of their paths: the full path as an
/// ignored text column, the features, and as the class the name of the folder's subfolder that holds the image. If
/// no image is in a subfolder there is no class. An unreadable image is skipped with a warning.
Dataset readImageFolder(const std::filesystem::path& folder, const RunContext& context);

} // namespace thymus
