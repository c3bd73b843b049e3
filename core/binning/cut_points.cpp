#include "core/binning/cut_points.h"

#include "core/binning/mdl_cuts.h"
#include "core/binning/sorted_values.h"

#include <algorithm>

namespace thymus {
namespace {

std::vector<double> widthCuts(const ColumnView& cells, int bins, std::optional<double> fill)
{
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const double value = std::isnan(cells.number(row)) ? fill.value_or(missingNumber) : cells.number(row);
        // With NaN second, both keep their first argument.
        low = std::min(low, value);
        high = std::max(high, value);
    }
    std::vector<double> cuts;
    const double width = std::isfinite(high - low) ? (high - low) / bins : high / bins - low / bins;
    for (int bin = 1; bin < bins && low < high; ++bin) {
        const double cut = low + bin * width;
        if (cut < high && (cuts.empty() || cut > cuts.back()))
            cuts.push_back(cut);
    }
    return cuts;
}

} // namespace

std::vector<double> findCuts(const DataView& rows, std::size_t predictor, CutMethod method, int bins,
                             std::optional<double> fill)
{
    if (method == CutMethod::Width)
        return widthCuts(rows.predictor(predictor), bins, fill);
    SortedRows sorted(rows, predictor, fill);
    if (method == CutMethod::Frequency)
        return SortedValues(rows, sorted).frequencyCuts(bins);
    sorted.dropUnlabelled(rows);
    return mdlCuts(rows, sorted, method == CutMethod::MdlByValues);
}

} // namespace thymus
