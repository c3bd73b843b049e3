#pragma once

#include "core/binning/binning.h"
#include "core/filters/step_settings.h"

namespace thymus {

struct DiscretizeOptions {
    static constexpr const char* id = "discretize";
    enum class Method { None, Mdl, Width, Frequency };

    Method method = Method::Mdl;
    int bins = 10;

    void declare(Parameters& parameters);
    /// MDL stands in for `None`.
    BinningOptions binning(BinningOptions::Missing missing) const;
};

/// Turns numeric predictors into ranges. Missing cells stay missing.
FittedFilterPtr fitDiscretization(const StepInput& input);

} // namespace thymus
