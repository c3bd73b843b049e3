#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

struct ImputeOptions {
    static constexpr const char* id = "impute";
    enum class Method { None, Mean, Median, Em, Constant, Own, Drop };

    Method method = Method::Mean;
    double number = 0;
    std::string label = "unknown";

    void declare(Parameters& parameters);
};

/// Leaves out the training rows that have a gap in a column whose method is `Drop`.
DataView dropRowsWithGaps(const StepInput& input);
/// The methods that fill a cell from its own column. What `Em` could not fill gets the mean or mode.
FittedFilterPtr fitImputation(const StepInput& input);

} // namespace thymus
