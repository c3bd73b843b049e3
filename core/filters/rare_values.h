#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

struct RareOptions {
    static constexpr const char* id = "rare";
    enum class Method { None, Count, Percent };

    Method method = Method::Count;
    int count = 5;
    double percent = 1;

    void declare(Parameters& parameters);
};

/// Pools the labels that few training rows have, or none, as "(other)".
FittedFilterPtr fitRarePooling(const StepInput& input);

} // namespace thymus
