#pragma once

#include "core/binning/binning.h"
#include "core/filters/step_settings.h"

namespace thymus {

struct DiscretizeOptions {
    static constexpr const char* id = "discretize";
    enum class Method { None, Mdl, Width, Frequency, Cuts };

    Method method = Method::Mdl;
    int bins = 10;
    std::vector<double> cuts;

    void declare(Parameters& parameters);
    /// MDL stands in for `None`.
    Binning fit(const DataView& training, std::size_t predictor, BinningOptions::Missing missing) const;
};

/// Turns numeric predictors into ranges. Missing cells stay missing.
FittedFilterPtr fitDiscretization(const StepInput& input);

} // namespace thymus
