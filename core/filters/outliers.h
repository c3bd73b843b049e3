#pragma once

#include "core/data/quantiles.h"
#include "core/filters/step_settings.h"

namespace thymus {

struct OutlierOptions {
    static constexpr const char* id = "outliers";
    enum class Method { None, Cap, Drop };

    Method method = Method::Cap;
    double distance = outlierDistance;

    void declare(Parameters& parameters);
};

/// Leaves out the training rows that have an outlier in a column whose method is `Drop`.
DataView dropRowsWithOutliers(const StepInput& input);
/// Moves a number beyond a fence onto the fence, in new rows too.
FittedFilterPtr fitCapping(const StepInput& input);

} // namespace thymus
