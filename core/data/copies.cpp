#include "core/data/copies.h"

#include "core/base/parallel.h"
#include "core/data/row_ties.h"
#include "core/math/sorting.h"

#include <algorithm>
#include <bit>
#include <map>

namespace thymus {
namespace {

/// Fewer copies than this move a score by about one percentage point or less.
constexpr double leastShareOfCopies = 0.03;
constexpr std::size_t leastCopies = 5;
/// A table with fewer different rows is a table of counts, written out.
constexpr std::size_t leastPatterns = 12;

using RowHashes = std::vector<std::uint64_t>;

/// A row's hash is the sum of these over its cells, so one cell can be taken out again.
std::uint64_t cellHash(std::uint64_t key, std::size_t predictor)
{
    // The finaliser of SplitMix64.
    std::uint64_t bits = key + (predictor + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// Texts are compared by their letters, since each file has codes of its own for them.
std::uint64_t viewedCellHash(const ColumnView& cells, std::size_t row, std::size_t predictor)
{
    const bool worded = cells.attribute().type == ColumnType::Text && cells.code(row) >= 0;
    return cellHash(worded ? std::hash<std::string>()(cells.attribute().labels[cells.code(row)])
                           : cellKey(cells.column(), cells.rows()[row]),
                    predictor);
}

RowHashes rowHashes(const DataView& rows, std::size_t predictors, const RunContext& context)
{
    RowHashes hashes(rows.rowCount());
    parallelBlocks(hashes.size(), 4096, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        for (std::size_t predictor = 0; predictor < predictors; ++predictor) {
            const ColumnView cells = rows.predictor(predictor);
            for (std::size_t row = begin; row < end; ++row)
                hashes[row] += viewedCellHash(cells, row, predictor);
        }
    });
    return hashes;
}

RowHashes sortedHashes(RowHashes hashes)
{
    sortByKey(hashes);
    return hashes;
}

bool areManyCopies(std::size_t copies, std::size_t rows)
{
    return copies >= leastCopies && static_cast<double>(copies) >= leastShareOfCopies * static_cast<double>(rows);
}

bool manyRepeat(RowHashes hashes)
{
    hashes = sortedHashes(std::move(hashes));
    return areManyCopies(std::ranges::unique(hashes).size(), hashes.size());
}

/// Most different rows occur equally often, as when a file was appended to itself.
bool repeatEvenly(const std::vector<RowIndex>& counts)
{
    std::map<RowIndex, std::size_t> patternsByCount;
    for (const RowIndex count : counts)
        ++patternsByCount[count];
    const std::size_t patterns = counts.size() - patternsByCount[0];
    return std::ranges::any_of(patternsByCount,
                               [&](const auto& entry) { return entry.first > 1 && entry.second * 5 >= patterns * 3; });
}

/// Where chance makes rows equal, it also makes rows that differ in one cell. This counts the repeats of rows that
/// have no such neighbour.
std::size_t isolatedRepeats(const DataView& rows, const RowHashes& hashes, const std::vector<RowIndex>& counts,
                            const RunContext& context)
{
    std::vector<RowIndex> patterns;
    std::vector<RowIndex> isolated;
    for (RowIndex row = 0; row < counts.size(); ++row) {
        if (counts[row] > 0)
            patterns.push_back(row);
        if (counts[row] > 1)
            isolated.push_back(row);
    }
    for (std::size_t predictor = 0; predictor < rows.predictorCount() && !isolated.empty(); ++predictor) {
        context.throwIfStopped();
        const ColumnView cells = rows.predictor(predictor);
        // Whole texts are not equal by chance.
        if (cells.attribute().type == ColumnType::Text)
            continue;
        const auto withoutCell = [&](RowIndex row) { return hashes[row] - viewedCellHash(cells, row, predictor); };
        RowHashes others(patterns.size());
        std::ranges::transform(patterns, others.begin(), withoutCell);
        others = sortedHashes(std::move(others));
        std::erase_if(isolated,
                      [&](RowIndex row) { return std::ranges::equal_range(others, withoutCell(row)).size() > 1; });
    }
    std::size_t repeats = 0;
    for (const RowIndex row : isolated)
        repeats += counts[row] - 1;
    return repeats;
}

} // namespace

std::uint64_t cellKey(const Column& column, std::size_t row)
{
    if (!column.isNumeric())
        return static_cast<std::uint32_t>(column.codes()[row]);
    const double number = column.numbers()[row];
    // Adding 0 turns -0 into 0.
    return std::bit_cast<std::uint64_t>(std::isnan(number) ? missingNumber : number + 0.0);
}

std::vector<RowIndex> firstEqualRows(std::span<const std::uint64_t> keys)
{
    // An open hash table of places, which allocates once.
    constexpr RowIndex vacant = std::numeric_limits<RowIndex>::max();
    std::vector<RowIndex> places(std::bit_ceil(2 * keys.size()), vacant);
    std::vector<RowIndex> firsts(keys.size());
    for (RowIndex row = 0; row < keys.size(); ++row) {
        std::size_t slot = cellHash(keys[row], 0) & (places.size() - 1);
        while (places[slot] != vacant && keys[places[slot]] != keys[row])
            slot = (slot + 1) & (places.size() - 1);
        firsts[row] = places[slot] = std::min(places[slot], row);
    }
    return firsts;
}

std::vector<RowIndex> valueNumbers(std::span<const std::uint64_t> keys)
{
    std::vector<RowIndex> numbers = firstEqualRows(keys);
    RowIndex count = 0;
    for (RowIndex place = 0; place < numbers.size(); ++place)
        numbers[place] = numbers[place] == place ? count++ : numbers[numbers[place]];
    return numbers;
}

std::vector<RowIndex> groupsOf(const Column& column, std::size_t rowCount)
{
    std::vector<std::uint64_t> keys(rowCount);
    for (std::size_t row = 0; row < keys.size(); ++row) {
        // No finite number has all of these bits.
        constexpr std::uint64_t alone = std::uint64_t{0xFFF} << 52;
        keys[row] = column.isMissing(row) ? alone | row : cellKey(column, row);
    }
    return firstEqualRows(keys);
}

std::vector<RowIndex> findCopies(const Dataset& table, const RunContext& context)
{
    // In most large tables the first few columns tell the rows apart.
    constexpr std::size_t firstColumns = 4;
    const DataView rows(table);
    if (rows.predictorCount() > 2 * firstColumns && !manyRepeat(rowHashes(rows, firstColumns, context)))
        return {};
    const RowHashes hashes = rowHashes(rows, rows.predictorCount(), context);
    if (!manyRepeat(hashes))
        return {};
    std::vector<RowIndex> firsts = firstEqualRows(hashes);
    // How often each row occurs, at its first place.
    std::vector<RowIndex> counts(firsts.size());
    std::size_t patterns = 0;
    std::size_t ofOtherClass = 0;
    for (std::size_t row = 0; row < firsts.size(); ++row) {
        patterns += counts[firsts[row]]++ == 0 ? 1 : 0;
        ofOtherClass += rows.labels()[row] != rows.labels()[firsts[row]] ? 1 : 0;
    }
    // A copy has the class of its original.
    if (patterns < leastPatterns || 5 * ofOtherClass > firsts.size() - patterns)
        return {};
    if (repeatEvenly(counts))
        return firsts;
    // Chance leaves a few repeats without a neighbour too, so they must be most of the repeats or many of the rows.
    const std::size_t isolated = isolatedRepeats(rows, hashes, counts, context);
    const bool copied = areManyCopies(isolated, firsts.size()) &&
                        (2 * isolated >= firsts.size() - patterns || 10 * isolated >= firsts.size());
    return copied ? firsts : std::vector<RowIndex>();
}

std::size_t repeatedTrainingRows(const DataView& training, const DataView& test, const RunContext& context)
{
    const RowHashes known = sortedHashes(rowHashes(training, training.predictorCount(), context));
    const auto occurrences = [&](std::uint64_t hash) { return std::ranges::equal_range(known, hash).size(); };
    const auto repeated = std::ranges::count_if(rowHashes(test, test.predictorCount(), context), occurrences);
    // A new row meets its equal by chance about as often as a training row meets one among the others.
    std::size_t twins = 0;
    for (std::size_t place = 0; place < known.size(); ++place)
        twins += (place > 0 && known[place - 1] == known[place]) ||
                 (place + 1 < known.size() && known[place + 1] == known[place]);
    const bool copied = training.ties() != nullptr && training.ties()->by.copies;
    const double share = copied ? 0 : static_cast<double>(twins) / static_cast<double>(known.size());
    const auto tested = static_cast<double>(test.rowCount());
    const double deviation =
        std::sqrt(share * (1 - share) * tested * (1 + 2 * tested / static_cast<double>(known.size())));
    return static_cast<double>(repeated) > (share + leastShareOfCopies) * tested + 3 * deviation ? repeated : 0;
}

} // namespace thymus
