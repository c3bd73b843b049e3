#pragma once

#include "core/base/parameters.h"
#include "core/filters/filter.h"

namespace thymus {

/// The key that makes a step an override for one column, as in `impute:column=age,method=median`.
inline constexpr const char* columnKey = "column";

/// The spec of step `id` for each predictor, without its `column`: the predictor's override, or else the step
/// for all columns, or else none. Warns of an override that names no predictor.
std::vector<std::optional<Spec>> specsByPredictor(const Preparation& preparation, const std::string& id,
                                                  const Schema& schema, const RunContext& context);

/// `Options` has an `id`, a `method` with a value `None`, and `declare(Parameters&)`.
template <class Options>
Options stepOptions(const std::optional<Spec>& spec)
{
    Options options;
    if (spec) {
        Parameters parameters(*spec);
        options.declare(parameters);
    } else {
        options.method = Options::Method::None;
    }
    return options;
}

template <class Options>
std::vector<Options> optionsByPredictor(const Preparation& preparation, const Schema& schema, const RunContext& context)
{
    const std::vector<std::optional<Spec>> specs = specsByPredictor(preparation, Options::id, schema, context);
    std::vector<Options> options;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        const bool repeated = index > 0 && specs[index] == specs[index - 1];
        options.push_back(repeated ? options.back() : stepOptions<Options>(specs[index]));
    }
    return options;
}

} // namespace thymus
