#include "core/data/row_sample.h"

#include "core/base/random.h"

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
    constexpr RowIndex unmet = std::numeric_limits<RowIndex>::max();
    const std::span<const RowIndex> sources = rows.sourceRows();
    std::vector<RowIndex> places(sources.empty() ? 0 : std::ranges::max(sources) + std::size_t{1}, unmet);
    std::vector<RowIndex> firsts;
    std::vector<double> weights;
    for (RowIndex row = 0; row < sources.size(); ++row) {
        RowIndex& place = places[sources[row]];
        if (place == unmet) {
            place = static_cast<RowIndex>(firsts.size());
            firsts.push_back(row);
            weights.push_back(0);
        }
        weights[place] += rows.weights()[row];
    }
    return firsts.size() == sources.size() ? rows : rows.subset(firsts).withWeights(std::move(weights));
}

} // namespace thymus
