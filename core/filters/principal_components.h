#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

struct PcaOptions {
    static constexpr const char* id = "pca";
    enum class Method { None, Correlation, Covariance };

    Method method = Method::Correlation;
    /// In percent.
    double variance = 95;
    int top = 0;

    void declare(Parameters& parameters);
};

/// Replaces the numeric predictors by their leading principal components, which come first. A gap counts as the mean.
FittedFilterPtr fitPrincipalComponents(const StepInput& input);
FittedFilterPtr loadPrincipalComponents(const Json& state, const Schema& schema);

} // namespace thymus
