#include "core/io/images/image_table.h"

#include "core/base/text.h"
#include "core/io/folders/class_folders.h"
#include "core/io/images/image_features.h"
#include "core/io/images/image_folder.h"

#include <algorithm>

namespace thymus {

bool holdsImages(const std::filesystem::path& path)
{
    std::error_code absent;
    return std::filesystem::is_directory(path, absent) || isImageFile(path);
}

bool predictsFromImages(const Schema& schema)
{
    const std::vector<std::string> features = imageFeatureNames();
    return !schema.predictors.empty() && std::ranges::all_of(schema.predictors, [&](const auto& predictor) {
        return std::ranges::find(features, predictor->name) != features.end();
    });
}

LoadedTable readImageTable(const std::filesystem::path& path, const ReadOptions& options, const RunContext& context)
{
    const RunContext reading = context.withOwnWarnings();
    const Dataset images = readImageFolder(path, reading);
    if (!options.types.empty())
        reading.warn(phrase(
            "The columns of a folder of images keep their types. To cut features into ranges, use discretization."));
    return tableOfFolder(images, reading.warnings());
}

} // namespace thymus
