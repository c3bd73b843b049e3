#pragma once

#include "core/base/parameters.h"
#include "core/filters/filter.h"
#include "core/filters/step_log.h"

namespace thymus {

/// The key that makes a step an override for one column, as in `impute:column=age,method=median`.
inline constexpr const char* columnKey = "column";

/// What a step learns from.
struct StepInput {
    const Preparation& preparation;
    /// As the steps before this one left them.
    const DataView& training;
    const RunContext& context;
    /// Only if a person will see the rows. Then a repeated row is copied; otherwise it gets more weight.
    StepLog* log = nullptr;
};

std::vector<std::size_t> predictorsWhere(const DataView& rows, const std::function<bool(const Attribute&)>& suits);
/// One or more places in the schema, rising.
std::vector<std::size_t> storedPredictors(const Json& json, const Schema& schema);
/// The `kept` training rows, after those with `fault` were dropped. Warns if a class is lost, and refuses if all are.
DataView rowsLeft(const StepInput& input, std::span<const RowIndex> kept, const std::string& fault,
                  const std::string& refusal);

/// The column that a step is an override for.
std::optional<std::string> overriddenColumn(const Spec& step);
/// The spec of step `id` for all columns, if there is one.
std::optional<Spec> specForAll(const Preparation& preparation, const std::string& id);
/// The spec of step `id` for each predictor, without its `column`: the predictor's override, or else the step
/// for all columns, or else none. Warns of an override that names no predictor.
std::vector<std::optional<Spec>> specsByPredictor(const StepInput& input, const std::string& id);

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
Options optionsForAll(const Preparation& preparation)
{
    return stepOptions<Options>(specForAll(preparation, Options::id));
}

template <class Options>
std::vector<Options> optionsByPredictor(const StepInput& input)
{
    const std::vector<std::optional<Spec>> specs = specsByPredictor(input, Options::id);
    std::vector<Options> options;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        const bool repeated = index > 0 && specs[index] == specs[index - 1];
        options.push_back(repeated ? options.back() : stepOptions<Options>(specs[index]));
    }
    return options;
}

} // namespace thymus
