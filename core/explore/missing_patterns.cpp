#include "core/explore/missing_patterns.h"

#include "core/base/text.h"
#include "core/data/summary.h"
#include "core/explore/groups.h"

#include <algorithm>

namespace thymus {

MissingPatterns MissingPatterns::of(const Dataset& dataset, const RunContext& context)
{
    constexpr std::size_t mostPatterns = 12;
    MissingPatterns found{dataset.rowCount()};
    // Each column splits every pattern so far into the rows that have its cell and those that do not.
    std::vector<RowIndex> patternOf(found.rowCount);
    RowIndex patternCount = 1;
    for (const ColumnPtr& column : dataset.columns()) {
        context.throwIfStopped();
        const std::size_t missing = summarise(*column).missing;
        if (missing == 0)
            continue;
        found.columns.push_back({column, missing});
        std::vector<RowIndex> numbers(2 * std::size_t{patternCount});
        patternCount = 0;
        for (std::size_t row = 0; row < patternOf.size(); ++row) {
            RowIndex& number = numbers[2 * std::size_t{patternOf[row]} + (column->isMissing(row) ? 1 : 0)];
            number = number == 0 ? ++patternCount : number;
            patternOf[row] = number - 1;
        }
    }
    std::ranges::stable_sort(found.columns, std::greater(), &Gappy::missing);

    found.patterns.resize(patternCount);
    for (RowIndex row = 0; row < patternOf.size(); ++row)
        found.patterns[patternOf[row]].push_back(row);
    std::ranges::stable_sort(found.patterns, std::greater(), &std::vector<RowIndex>::size);
    found.patterns.resize(std::min<std::size_t>(patternCount, mostPatterns));
    found.otherPatterns = patternCount - found.patterns.size();
    return found;
}

Table MissingPatterns::table() const
{
    Table table{.title = phrase("Patterns of missing cells"),
                .header = {phrase("Pattern"), phrase("Missing columns"), phrase("Rows")},
                .textColumns = 2};
    std::size_t listed = 0;
    for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
        std::vector<std::string> names;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            if (isMissing(pattern, column))
                names.push_back(columns[column].column->name());
        }
        table.rows.push_back({std::to_string(pattern + 1), names.empty() ? phrase("None") : listedBriefly(names, 6),
                              countWithShare(patterns[pattern].size(), rowCount)});
        listed += patterns[pattern].size();
    }
    if (otherPatterns > 0)
        table.rows.push_back(
            {{}, phrase("Rarer patterns: %1", otherPatterns), countWithShare(rowCount - listed, rowCount)});
    if (columns.empty())
        table.note = phrase("No cell is missing.");
    return table;
}

} // namespace thymus
