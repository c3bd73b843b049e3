#pragma once

#include "core/filters/column_filter.h"

namespace thymus {

struct ScaleOptions {
    static constexpr const char* id = "scale";
    enum class Method { None, Standard, Range, Robust };

    Method method = Method::Standard;

    void declare(Parameters& parameters);
};

/// By the weighted mean and standard deviation (over n). The spread is 0 for a constant or empty column.
Rescale standardScale(const DataView& rows, std::size_t predictor);

FittedFilterPtr fitScaling(const StepInput& input);

} // namespace thymus
