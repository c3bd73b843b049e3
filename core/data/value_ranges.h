#pragma once

#include "core/base/json.h"
#include "core/data/data_view.h"

#include <optional>

namespace thymus {

/// For each predictor, its least and its greatest number; none if it has no numbers.
using ValueRanges = std::vector<std::optional<std::pair<double, double>>>;

ValueRanges valueRangesOf(const DataView& rows);

Json rangesToJson(const ValueRanges& ranges);
/// Empty for null.
ValueRanges rangesFromJson(const Json& json, const Schema& schema);

} // namespace thymus
