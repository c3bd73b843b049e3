#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

struct BalanceOptions {
    static constexpr const char* id = "balance";
    enum class Method { None, Weights, Undersample, Oversample, Smote };

    Method method = Method::Weights;
    int neighbours = 5;

    void declare(Parameters& parameters);
};

/// Makes every class count the same in the training rows. Rows without a class are left as they are.
DataView balanceClasses(const StepInput& input);

} // namespace thymus
