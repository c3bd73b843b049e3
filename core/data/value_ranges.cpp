#include "core/data/value_ranges.h"

#include "core/base/json_lists.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <array>

namespace thymus {

ValueRanges valueRangesOf(const DataView& rows)
{
    ValueRanges ranges(rows.predictorCount());
    parallelFor(ranges.size(), [&](std::size_t predictor) {
        const ColumnView cells = rows.predictor(predictor);
        // Several of each, so that no comparison waits for the last. One with a missing number is false.
        std::array<double, 4> low{};
        std::array<double, 4> high{};
        low.fill(std::numeric_limits<double>::infinity());
        high.fill(-low[0]);
        for (std::size_t row = 0, count = cells.isNumeric() ? cells.size() : 0; row < count; row += low.size()) {
#pragma GCC unroll 4
            for (std::size_t part = 0; part < low.size(); ++part) {
                const double number = cells.number(std::min(row + part, count - 1));
                low[part] = std::min(low[part], number);
                high[part] = std::max(high[part], number);
            }
        }
        if (std::ranges::min(low) <= std::ranges::max(high))
            ranges[predictor] = {std::ranges::min(low), std::ranges::max(high)};
    });
    return ranges;
}

Json rangesToJson(const ValueRanges& ranges)
{
    return listOf(ranges,
                  [](const auto& range) { return range ? Json::array({range->first, range->second}) : Json(); });
}

ValueRanges rangesFromJson(const Json& json, const Schema& schema)
{
    ValueRanges ranges = fromList(json, [](const Json& stored) -> ValueRanges::value_type {
        if (stored.is_null())
            return std::nullopt;
        const std::vector<double> ends = storedNumbers(stored, 2);
        return std::pair(ends[0], ends[1]);
    });
    requireStored(ranges.empty() || ranges.size() == schema.predictors.size(), "ranges");
    return ranges;
}

} // namespace thymus
