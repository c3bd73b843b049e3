#include "core/filters/discretization.h"

#include "core/base/text.h"
#include "core/filters/column_filter.h"

namespace thymus {

void DiscretizeOptions::declare(Parameters& parameters)
{
    parameters.choice(
        method,
        {"method", phrase("Method"), phrase("MDL cuts only where the classes differ. The other two ignore the class.")},
        {{Method::None, "none", phrase("Keep the numbers")},
         {Method::Mdl, "mdl", phrase("Where the classes differ (MDL)")},
         {Method::Width, "width", phrase("Equal width")},
         {Method::Frequency, "frequency", phrase("Equal frequency")}});
    parameters.integer(bins, {"bins", phrase("Bins"), phrase("The most bins, for equal width and equal frequency.")}, 2,
                       1000);
}

BinningOptions DiscretizeOptions::binning(BinningOptions::Missing missing) const
{
    const CutMethod cuts = method == Method::Width       ? CutMethod::Width
                           : method == Method::Frequency ? CutMethod::Frequency
                                                         : CutMethod::Mdl;
    return {cuts, bins, missing};
}

FittedFilterPtr fitDiscretization(const StepInput& input)
{
    const auto options = optionsByPredictor<DiscretizeOptions>(input);
    return fitColumnFilter(input, [&](std::size_t predictor) -> ColumnChange {
        if (options[predictor].method == DiscretizeOptions::Method::None ||
            !input.training.predictor(predictor).isNumeric())
            return {};
        return Binning::fit(input.training, predictor, options[predictor].binning(BinningOptions::Missing::Skip));
    });
}

} // namespace thymus
