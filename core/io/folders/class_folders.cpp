#include "core/io/folders/class_folders.h"

#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace thymus {
namespace {

namespace fs = std::filesystem;

/// Links to folders are followed, each folder once.
void visitFolder(const fs::path& folder, const std::string& label, std::set<fs::path>& visited,
                 const FileVisitor& visit, const RunContext& context)
{
    std::error_code failure;
    if (!visited.insert(realPath(folder)).second)
        return;
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure))
        entries.insert(entry->path());
    if (failure)
        context.warn(phrase("Skipped %1: %2.", folder.string(), failure.message()));
    for (const fs::path& path : entries) {
        context.throwIfStopped();
        if (isHiddenEntry(path))
            continue;
        if (fs::is_directory(path, failure))
            visitFolder(path, label.empty() ? path.filename().string() : label, visited, visit, context);
        else
            visit(path, label);
    }
}

/// There is no file whose spelling to keep, so the cells are written out from the table.
class FolderRows : public RowSource {
public:
    explicit FolderRows(Dataset table) : m_table(std::move(table)) {}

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

bool isHiddenEntry(const fs::path& path)
{
    return path.filename().string().starts_with('.') || path.filename() == "__MACOSX";
}

void visitClassFolders(const fs::path& folder, const FileVisitor& visit, const RunContext& context)
{
    std::set<fs::path> visited;
    visitFolder(folder, "", visited, visit, context);
}

ColumnPtr columnOfTexts(Attribute attribute, const std::vector<std::string>& texts)
{
    std::set<std::string_view> distinct(texts.begin(), texts.end());
    distinct.erase("");
    attribute.labels.assign(distinct.begin(), distinct.end());
    Buffer<Code> codes;
    for (const std::string& text : texts)
        codes.push_back(text.empty() ? missingCode
                                     : std::ranges::lower_bound(attribute.labels, text) - attribute.labels.begin());
    return std::make_shared<const Column>(std::move(attribute), std::move(codes));
}

LoadedTable tableOfFolder(const Dataset& dataset, const std::vector<std::string>& warnings)
{
    LoadedTable table{dataset, std::make_shared<FolderRows>(dataset)};
    for (const std::string& warning : warnings)
        table.findings.push_back({Finding::Level::Warning, warning});
    return table;
}

} // namespace thymus
