#include "core/data/row_sample.h"

#include "core/base/random.h"
#include "core/data/copies.h"
#include "core/data/row_ties.h"

#include <algorithm>
#include <numeric>

namespace thymus {

std::vector<RowIndex> shuffledRows(std::size_t count, std::uint64_t seed)
{
    std::vector<RowIndex> rows(count);
    std::iota(rows.begin(), rows.end(), RowIndex{0});
    Random(seed).shuffle(rows);
    return rows;
}

std::vector<RowIndex> sampleOfRowNumbers(std::size_t count, std::size_t limit, std::uint64_t seed)
{
    // Selection sampling (Knuth's algorithm S).
    Random random(seed);
    std::vector<RowIndex> picked;
    for (RowIndex row = 0; picked.size() < std::min(count, limit); ++row) {
        if (random.below(count - row) < limit - picked.size())
            picked.push_back(row);
    }
    return picked;
}

DataView sampleOfRows(const DataView& rows, std::size_t limit, std::uint64_t seed)
{
    return rows.rowCount() <= limit ? rows : rows.subset(sampleOfRowNumbers(rows.rowCount(), limit, seed));
}

DataView originalRows(const DataView& rows)
{
    const std::span<const RowIndex> sources = rows.sourceRows();
    const RowTies* ties = rows.ties() != nullptr && rows.ties()->nearCopies ? rows.ties() : nullptr;
    if (ties == nullptr && std::ranges::adjacent_find(sources, std::greater_equal()) == sources.end())
        return rows;
    std::vector<std::uint64_t> origins(sources.begin(), sources.end());
    for (std::size_t row = 0; ties != nullptr && row < origins.size(); ++row)
        origins[row] = std::uint64_t{ties->groups[sources[row]]} << 32 | static_cast<std::uint32_t>(rows.labels()[row]);
    const std::vector<RowIndex> places = valueNumbers(origins);
    std::vector<RowIndex> firsts;
    std::vector<double> weights;
    for (RowIndex row = 0; row < places.size(); ++row) {
        if (places[row] == firsts.size()) {
            firsts.push_back(row);
            weights.push_back(0);
        }
        weights[places[row]] += rows.weights()[row];
    }
    return firsts.size() == sources.size() ? rows : rows.subset(firsts).withWeights(std::move(weights));
}

} // namespace thymus
