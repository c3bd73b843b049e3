#include "core/filters/scaling.h"

#include "core/base/text.h"
#include "core/data/quantiles.h"

#include <algorithm>

namespace thymus {
namespace {

ColumnChange scaleOf(const DataView& training, std::size_t predictor, ScaleOptions::Method method)
{
    using Method = ScaleOptions::Method;
    if (method == Method::None || !training.predictor(predictor).isNumeric())
        return {};
    Rescale scale;
    if (method == Method::Standard) {
        scale = standardScale(training, predictor);
    } else if (const std::optional<FiveNumbers> five = fiveNumbersOf(training, predictor)) {
        scale = method == Method::Range ? Rescale{five->minimum, five->maximum - five->minimum}
                                        : Rescale{five->median, five->interquartileRange()};
    }
    scale.spread = scale.spread > 0 ? std::min(scale.spread, std::numeric_limits<double>::max()) : 1;
    return scale;
}

} // namespace

void ScaleOptions::declare(Parameters& parameters)
{
    parameters.choice(method, {"method", phrase("Method"), phrase("Outliers have little effect on the robust method.")},
                      {{Method::None, "none", phrase("Keep the units")},
                       {Method::Standard, "standard", phrase("Standardisation (z-scores)")},
                       {Method::Range, "range", phrase("Min-max, from 0 to 1")},
                       {Method::Robust, "robust", phrase("Robust (median and IQR)")}});
}

Rescale standardScale(const DataView& rows, std::size_t predictor)
{
    const std::optional<double> mean = meanOf(rows, predictor);
    if (!mean)
        return {0, 0};
    const ColumnView cells = rows.predictor(predictor);
    const std::span<const double> weights = rows.weights();
    long double squares = 0;
    long double total = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
        if (const long double offset = static_cast<long double>(cells.number(row)) - *mean; !std::isnan(offset)) {
            squares += weights[row] * offset * offset;
            total += weights[row];
        }
    }
    // The mean of a constant column can be off by a rounding error, which must not become its unit.
    const auto deviation = static_cast<double>(std::sqrt(squares / total));
    return {*mean, deviation > 1e-13 * std::abs(*mean) ? deviation : 0};
}

FittedFilterPtr fitScaling(const StepInput& input)
{
    const auto options = optionsByPredictor<ScaleOptions>(input);
    return fitColumnFilter(
        input, [&](std::size_t predictor) { return scaleOf(input.training, predictor, options[predictor].method); });
}

} // namespace thymus
