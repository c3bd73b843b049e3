#pragma once

#include "core/data/data_view.h"

#include <optional>

namespace thymus {

/// `MdlByValues` counts a cut as a choice among the distinct values instead of the rows: WEKA's "better encoding".
enum class CutMethod { Mdl, Width, Frequency, MdlByValues };

/// Strictly rising cut points for a numeric predictor, from these rows alone. Missing cells count as `fill`
/// if there is one. `bins` is an upper limit, which MDL (Fayyad and Irani, 1993) does not need.
std::vector<double> findCuts(const DataView& rows, std::size_t predictor, CutMethod method, int bins,
                             std::optional<double> fill = {});

} // namespace thymus
