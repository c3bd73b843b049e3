#include "core/io/images/image_table.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/images/image_features.h"
#include "core/io/images/image_folder.h"

#include <algorithm>

namespace thymus {
namespace {

/// There is no file whose spelling to keep, so the cells are written out from the table.
class ImageRows : public RowSource {
public:
    explicit ImageRows(Dataset table) : m_table(std::move(table)) {}

    std::size_t partCount() const override { return blockCount(m_table.rowCount(), partRows); }

    void visit(std::size_t part, const Visitor& visitor) const override
    {
        const std::size_t first = part * partRows;
        const std::size_t count = std::min(partRows, m_table.rowCount() - first);
        std::vector<std::string> texts;
        for (std::size_t row = first; row < first + count; ++row) {
            for (const ColumnPtr& column : m_table.columns())
                texts.push_back(column->cellText(row));
        }
        const std::vector<std::string_view> cells(texts.begin(), texts.end());
        visitor({first, count, m_table.columnCount(), cells});
    }

private:
    static constexpr std::size_t partRows = 512;
    Dataset m_table;
};

} // namespace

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
    LoadedTable table{images, std::make_shared<ImageRows>(images)};
    for (const std::string& warning : reading.warnings())
        table.findings.push_back({Finding::Level::Warning, warning});
    return table;
}

} // namespace thymus
