#pragma once

#include "core/base/parallel.h"
#include "core/data/data_view.h"

namespace thymus {

/// Runs `count` fits on parts of `rows`: side by side, or one at a time where each alone keeps the cores busy and
/// several would take much memory.
inline void forEachFit(const DataView& rows, std::size_t count, const std::function<void(std::size_t item)>& fit)
{
    constexpr std::size_t mostCellsSideBySide = 10'000'000;
    const bool large = rows.rowCount() * rows.predictorCount() > mostCellsSideBySide;
    parallelBlocks(count, large ? count : 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t item = begin; item < end; ++item)
            fit(item);
    });
}

} // namespace thymus
