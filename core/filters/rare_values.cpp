#include "core/filters/rare_values.h"

#include "core/base/text.h"
#include "core/filters/column_filter.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

ColumnChange poolRareLabels(const DataView& training, std::size_t predictor, const RareOptions& options)
{
    const Attribute& attribute = training.predictor(predictor).attribute();
    if (options.method == RareOptions::Method::None || attribute.isNumeric())
        return {};
    const std::vector<double> weights = training.labelWeights(predictor);
    const double least = options.method == RareOptions::Method::Count
                             ? options.count
                             : std::accumulate(weights.begin(), weights.end(), 0.0) * options.percent / 100;
    if (std::ranges::none_of(weights, [&](double weight) { return weight > 0 && weight < least; }))
        return {};

    const auto other =
        static_cast<Code>(std::ranges::count_if(weights, [&](double weight) { return weight >= least; }));
    Recode recode;
    for (std::size_t label = 0; label < weights.size(); ++label) {
        recode.codes.push_back(weights[label] < least ? other : static_cast<Code>(recode.labels.size()));
        if (weights[label] >= least)
            recode.labels.push_back(attribute.labels[label]);
    }
    recode.labels.push_back(freshLabel("(other)", recode.labels));
    return recode;
}

} // namespace

void RareOptions::declare(Parameters& parameters)
{
    parameters.choice(method, {"method", phrase("Method"), phrase("The rule that decides whether a label is rare.")},
                      {{Method::None, "none", phrase("Keep every label")},
                       {Method::Count, "count", phrase("Merge below a count")},
                       {Method::Percent, "percent", phrase("Merge below a percentage")}});
    parameters.integer(count, {"count", phrase("Minimum rows"), phrase("A label in fewer training rows is rare.")}, 2,
                       1'000'000);
    parameters.real(
        percent,
        {"percent", phrase("Minimum percentage"), phrase("A label in a smaller share of the training rows is rare.")},
        0, 50);
}

FittedFilterPtr fitRarePooling(const StepInput& input)
{
    const auto options = optionsByPredictor<RareOptions>(input);
    return fitColumnFilter(
        input, [&](std::size_t predictor) { return poolRareLabels(input.training, predictor, options[predictor]); });
}

} // namespace thymus
