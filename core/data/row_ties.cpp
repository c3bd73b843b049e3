#include "core/data/row_ties.h"

#include "core/base/text.h"
#include "core/data/copies.h"
#include "core/data/dependence_guess.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// Rows share a group if either grouping joins them, directly or through other rows.
std::vector<RowIndex> mergedGroups(std::vector<RowIndex> groups, const std::vector<RowIndex>& others)
{
    if (groups.empty())
        return others;
    boost::disjoint_sets_with_storage<> sets(groups.size());
    for (std::size_t row = 0; row < groups.size(); ++row) {
        sets.union_set(row, std::size_t{groups[row]});
        sets.union_set(row, std::size_t{others[row]});
    }
    std::vector<std::uint64_t> roots(groups.size());
    for (std::size_t row = 0; row < groups.size(); ++row)
        roots[row] = sets.find_set(row);
    return firstEqualRows(roots);
}

} // namespace

std::string FoldsBy::text() const
{
    std::vector<std::string> clauses;
    if (!group.empty())
        clauses.push_back(phrase("rows with the same %1 are tested together", group));
    if (copies)
        clauses.push_back(phrase("copies of a row are tested together"));
    if (!time.empty())
        clauses.push_back(phrase("each model trains on earlier rows by %1 and is tested on later ones", time));
    if (rowOrder)
        clauses.push_back(phrase("each model trains on earlier rows of the file and is tested on later ones"));
    return clauses.empty() ? "" : phrase("The rows are not independent, so %1.", joined(clauses, phrase(", and ")));
}

RowTies findTies(const Dataset& table, const RunContext& context)
{
    std::optional<std::size_t> group = table.columnWithRole(Role::Group);
    std::optional<std::size_t> time = table.columnWithRole(Role::Time);
    if (!group && !time) {
        std::vector<std::size_t> candidates(table.columnCount());
        std::iota(candidates.begin(), candidates.end(), 0);
        std::erase(candidates, *table.classIndex());
        if (const auto found = guessDependence(table, candidates, context))
            (found->role == Role::Group ? group : time) = found->column;
    }
    RowTies ties;
    if (group) {
        ties.by.group = table.column(*group).name();
        ties.groups = groupsOf(table.column(*group), table.rowCount());
        ties.nearCopies = groupsAreNearCopies(table, ties.groups);
    }
    if (time) {
        ties.by.time = table.column(*time).name();
        ties.times.assign(table.column(*time).numbers().begin(), table.column(*time).numbers().end());
    }
    if (time)
        return ties;

    const std::vector<RowIndex> copies = findCopies(table, context);
    ties.by.rowOrder = !group && rowsAreInTimeOrder(table, copies);
    if (ties.by.rowOrder) {
        ties.times.resize(table.rowCount());
        std::iota(ties.times.begin(), ties.times.end(), 0.0);
    }
    // Copies that lie within one group are together already.
    for (std::size_t row = 0; row < copies.size() && !ties.by.copies; ++row)
        ties.by.copies = !group || ties.groups[row] != ties.groups[copies[row]];
    ties.nearCopies = group ? ties.nearCopies : ties.by.copies;
    if (ties.by.copies)
        ties.groups = mergedGroups(std::move(ties.groups), copies);
    return ties;
}

} // namespace thymus
