#include "core/data/tied_folds.h"

#include "core/base/random.h"
#include "core/data/copies.h"
#include "core/data/row_ties.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// For each row of the view, the view's first row of the same group.
std::vector<RowIndex> groupsInView(const DataView& rows)
{
    const std::vector<RowIndex>& groups = rows.ties()->groups;
    std::vector<std::uint64_t> keys(rows.rowCount());
    std::ranges::transform(rows.sourceRows(), keys.begin(),
                           [&](RowIndex row) { return groups.empty() ? row : groups[row]; });
    return firstEqualRows(keys);
}

struct GroupClasses {
    RowIndex firstRow = 0;
    /// Of its labelled rows.
    std::span<Code> labels;
};

/// Puts each group, largest first, where it adds least to the sum over parts p and classes c of n(p, c)² / (share(p)
/// n(c)).
void dealGroups(std::vector<GroupClasses> groups, std::size_t classCount, std::span<const double> shares,
                std::uint64_t seed, std::vector<int>& partOfRow)
{
    Random(seed).shuffle(groups);
    std::ranges::stable_sort(groups, std::greater(), [](const GroupClasses& group) { return group.labels.size(); });
    std::vector<double> totals(classCount);
    for (const GroupClasses& group : groups) {
        for (const Code label : group.labels)
            ++totals[label];
    }
    const std::size_t parts = std::min(shares.size(), groups.size());
    std::vector<double> counts(parts * classCount);
    std::vector<double> sizes(parts);
    std::size_t emptyParts = parts;
    for (std::size_t place = 0; place < groups.size(); ++place) {
        const GroupClasses& group = groups[place];
        const auto half = static_cast<double>(group.labels.size()) / 2;
        std::size_t best = 0;
        std::pair least(HUGE_VAL, HUGE_VAL);
        for (std::size_t part = 0; part < parts; ++part) {
            if (sizes[part] > 0 && groups.size() - place <= emptyParts)
                continue;
            double added = 0;
            for (const Code label : group.labels)
                added += (counts[part * classCount + label] + half) / totals[label];
            if (const std::pair cost(added / shares[part], sizes[part] / shares[part]); cost < least)
                std::tie(best, least) = std::pair(part, cost);
        }
        for (const Code label : group.labels)
            ++counts[best * classCount + label];
        emptyParts -= sizes[best] == 0 ? 1 : 0;
        sizes[best] += 2 * half;
        partOfRow[group.firstRow] = static_cast<int>(best);
    }
}

/// The first time of each part but the earliest. Rows of one time stay in one part.
std::vector<double> startsOfParts(std::vector<double> times, std::span<const double> shares)
{
    std::ranges::sort(times);
    std::vector<double> starts = shares.empty() ? times : std::vector<double>();
    double before = 0;
    for (std::size_t part = 0; part + 1 < shares.size() && !times.empty(); ++part) {
        before += shares[part];
        const auto place =
            std::min<std::size_t>(std::llround(before * static_cast<double>(times.size())), times.size() - 1);
        const auto later = std::ranges::upper_bound(times, times.front());
        starts.push_back(later == times.end() ? times.front() : std::max(*later, times[place]));
    }
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    std::erase_if(starts, [&](double start) { return start == times.front(); });
    return starts;
}

} // namespace

std::vector<int> partsOfGroups(const DataView& rows, std::span<const double> shares, std::uint64_t seed)
{
    const std::vector<RowIndex> groupOf = groupsInView(rows);
    std::vector<std::size_t> ends(rows.rowCount() + 1);
    for (std::size_t row = 0; row < groupOf.size(); ++row)
        ends[groupOf[row] + 1] += rows.labels()[row] != missingCode ? 1 : 0;
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Code> labels(ends.back());
    std::vector<GroupClasses> groups;
    for (RowIndex row = 0; row < groupOf.size(); ++row) {
        if (ends[row + 1] > ends[row])
            groups.push_back({row, std::span(labels).subspan(ends[row], ends[row + 1] - ends[row])});
    }
    for (std::size_t row = 0; row < groupOf.size(); ++row) {
        if (rows.labels()[row] != missingCode)
            labels[ends[groupOf[row]]++] = rows.labels()[row];
    }

    std::vector<int> parts(rows.rowCount(), inNoPart);
    if (shares.empty()) {
        for (std::size_t group = 0; group < groups.size(); ++group)
            parts[groups[group].firstRow] = static_cast<int>(group);
    } else {
        dealGroups(std::move(groups), rows.classCount(), shares, seed, parts);
    }
    for (std::size_t row = 0; row < parts.size(); ++row)
        parts[row] = parts[groupOf[row]];
    return parts;
}

std::vector<Fold> foldsInTimeOrder(const DataView& rows, std::span<const double> shares)
{
    // A group is tested in the part in which it begins. Its later rows train only the folds that begin after them.
    const auto times = std::make_shared<std::vector<double>>(rows.rowCount());
    std::ranges::transform(rows.sourceRows(), times->begin(), [&](RowIndex row) { return rows.ties()->times[row]; });
    const std::vector<RowIndex> groupOf = groupsInView(rows);
    std::vector<double> begins(rows.rowCount(), missingNumber);
    for (std::size_t row = 0; row < begins.size(); ++row)
        begins[groupOf[row]] = std::fmin(begins[groupOf[row]], (*times)[row]);
    std::vector<RowIndex> testable;
    std::vector<double> testableBegins;
    for (RowIndex row = 0; row < begins.size(); ++row) {
        if (rows.labels()[row] != missingCode && !std::isnan((*times)[row])) {
            testable.push_back(row);
            testableBegins.push_back(begins[groupOf[row]]);
        }
    }
    std::vector<double> starts = startsOfParts(std::move(testableBegins), shares);
    // The first fold needs a labelled row to learn from.
    double earliest = HUGE_VAL;
    for (const RowIndex row : testable)
        earliest = std::min(earliest, (*times)[row]);
    std::erase_if(starts, [&](double start) { return start <= earliest; });

    std::vector<Fold> folds(starts.size());
    for (const RowIndex row : testable) {
        if (const auto part = std::ranges::upper_bound(starts, begins[groupOf[row]]) - starts.begin(); part > 0)
            folds[part - 1].testRows.push_back(row);
    }
    for (auto next = starts.begin(); Fold & fold : folds) {
        fold.trainingRows = [times, start = *next++] {
            std::vector<RowIndex> earlier;
            for (RowIndex row = 0; row < times->size(); ++row) {
                if ((*times)[row] < start)
                    earlier.push_back(row);
            }
            return earlier;
        };
    }
    return folds;
}

} // namespace thymus
