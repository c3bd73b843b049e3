#include "core/filters/outliers.h"

#include "core/base/text.h"
#include "core/filters/column_filter.h"

#include <algorithm>

namespace thymus {
namespace {

std::optional<Bounds> fencesFor(OutlierOptions::Method method, const OutlierOptions& options, const DataView& training,
                                std::size_t predictor)
{
    if (options.method != method || !training.predictor(predictor).isNumeric())
        return std::nullopt;
    const std::optional<FiveNumbers> five = fiveNumbersOf(training, predictor);
    return five ? five->fences(options.distance) : std::nullopt;
}

} // namespace

void OutlierOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("Dropping leaves out training rows only: every test row is still predicted.")},
                      {{Method::None, "none", phrase("Keep them")},
                       {Method::Cap, "cap", phrase("Cap the values")},
                       {Method::Drop, "drop", phrase("Drop the training rows")}});
    parameters.real(distance,
                    {"distance", phrase("Distance"),
                     phrase("An outlier is more than this many interquartile ranges below Q1 or above Q3.")},
                    0.5, 100);
}

DataView dropRowsWithOutliers(const StepInput& input)
{
    const auto options = optionsByPredictor<OutlierOptions>(input);
    std::vector<RowIndex> kept = rowNumbers(input.training.rowCount());
    for (std::size_t predictor = 0; predictor < options.size(); ++predictor) {
        input.context.throwIfStopped();
        const ColumnView cells = input.training.predictor(predictor);
        if (const auto fences = fencesFor(OutlierOptions::Method::Drop, options[predictor], input.training, predictor))
            std::erase_if(kept, [&](RowIndex row) { return fences->excludes(cells.number(row)); });
    }
    return rowsLeft(input, kept, phrase("outliers"),
                    phrase("Every training row has an outlier, so dropping such rows leaves none. Cap the values "
                           "instead, or use a larger distance."));
}

FittedFilterPtr fitCapping(const StepInput& input)
{
    const auto options = optionsByPredictor<OutlierOptions>(input);
    return fitColumnFilter(input, [&](std::size_t predictor) {
        const auto fences = fencesFor(OutlierOptions::Method::Cap, options[predictor], input.training, predictor);
        return fences ? ColumnChange(*fences) : ColumnChange();
    });
}

} // namespace thymus
