#include "core/text/column_grams.h"

#include <algorithm>

namespace thymus {
namespace {

struct LatestGramTables {
    std::mutex mutex;
    std::vector<std::shared_ptr<GramTable>> tables;
};

std::shared_ptr<GramTable> keptGramTable(const Column& column, const TextRecipe& recipe)
{
    // The default learners need two recipes.
    constexpr std::size_t mostKept = 2;
    auto& latest = column.cache<LatestGramTables>();
    const std::lock_guard lock(latest.mutex);
    const auto found = std::ranges::find(latest.tables, recipe, &GramTable::recipe);
    if (found != latest.tables.end())
        return *found;
    if (latest.tables.size() == mostKept)
        latest.tables.erase(latest.tables.begin());
    const std::vector<std::string>& texts = column.attribute().labels;
    return latest.tables.emplace_back(
        std::make_shared<GramTable>(std::vector<std::string_view>(texts.begin(), texts.end()), recipe, column.name()));
}

} // namespace

std::shared_ptr<const GramTable> gramsOfColumn(const Column& column, const TextRecipe& recipe,
                                               const RunContext& context)
{
    std::shared_ptr<GramTable> table = keptGramTable(column, recipe);
    table->fill(context);
    return table;
}

Buffer<Code> textCodesOf(const ColumnView& cells)
{
    Buffer<Code> codes(cells.size());
    for (std::size_t row = 0; row < codes.size(); ++row)
        codes[row] = std::max(cells.code(row), missingCode);
    return codes;
}

std::string_view textOf(const ColumnView& cells, std::size_t row)
{
    return cells.code(row) < 0 ? std::string_view() : cells.attribute().labels[cells.code(row)];
}

std::size_t textBytesOf(const ColumnView& cells)
{
    std::size_t bytes = 0;
    for (std::size_t row = 0; row < cells.size(); ++row)
        bytes += textOf(cells, row).size();
    return bytes;
}

} // namespace thymus
