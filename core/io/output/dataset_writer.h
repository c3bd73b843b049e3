#pragma once

#include "core/base/run_context.h"
#include "core/data/data_view.h"

#include <filesystem>

namespace thymus {

/// As .csv, .arff or .xlsx. Only ARFF holds row weights; the others warn. `weights` may be empty.
void writeColumns(const std::filesystem::path& path, const std::vector<ColumnView>& columns,
                  std::span<const double> weights, const RunContext& context);
/// The predictors and last the class, where WEKA looks for it.
void writeDataset(const std::filesystem::path& path, const Dataset& dataset, const RunContext& context);

} // namespace thymus
