#include "core/filters/step_log.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/sparse.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace thymus {
namespace {

std::size_t changedCellCount(const ColumnView& before, const ColumnView& after)
{
    if (&before.column() == &after.column())
        return 0;
    const std::vector<std::string>& labels = before.attribute().labels;
    const auto same = [&](std::size_t row) {
        if (before.isMissing(row) || after.isMissing(row))
            return before.isMissing(row) == after.isMissing(row);
        if (before.isNumeric() || after.isNumeric())
            return before.isNumeric() == after.isNumeric() && before.number(row) == after.number(row);
        return after.code(row) >= 0 && labels[before.code(row)] == after.attribute().labels[after.code(row)];
    };
    std::size_t count = 0;
    for (std::size_t row = 0; row < before.size(); ++row)
        count += same(row) ? 0 : 1;
    return count;
}

std::string changedCellsText(const DataView& before, const DataView& after)
{
    std::vector<std::size_t> counts(before.predictorCount());
    parallelFor(counts.size(), [&](std::size_t predictor) {
        counts[predictor] = changedCellCount(before.predictor(predictor), after.predictor(predictor));
    });
    const std::size_t cells = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    if (cells > 0)
        return phrase("Cells changed: %1, in %2 of %3 predictors.", cells,
                      std::ssize(counts) - std::ranges::count(counts, 0), counts.size());
    return std::ranges::equal(before.weights(), after.weights()) ? phrase("No change.")
                                                                 : phrase("Row weights changed.");
}

} // namespace

std::string effectText(const DataView& before, const DataView& after)
{
    if (before.rowCount() != after.rowCount())
        return phrase("Rows: %1 → %2.", before.rowCount(), after.rowCount());
    std::size_t features = 0;
    for (const auto& attribute : after.schema().predictors)
        features += attribute->isSparse() ? featureCount(*attribute) : 0;
    if (std::ranges::any_of(after.schema().predictors, &Attribute::isSparse))
        return phrase("Columns of the document-term matrix: %1.", features);
    const std::vector<std::string> old = before.schema().predictorNames();
    const std::vector<std::string> names = after.schema().predictorNames();
    if (old != names) {
        const std::set<std::string> known(old.begin(), old.end());
        const auto added = std::ranges::count_if(names, [&](const std::string& name) { return !known.contains(name); });
        return added == 0 ? phrase("Predictors: %1 → %2.", old.size(), names.size())
                          : phrase("Predictors: %1 → %2, of which %3 new.", old.size(), names.size(), added);
    }
    return changedCellsText(before, after);
}

} // namespace thymus
