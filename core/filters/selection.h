#pragma once

#include "core/filters/step_settings.h"

namespace thymus {

struct SelectOptions {
    static constexpr const char* id = "select";
    enum class Method { None, InfoGain, GainRatio, ChiSquared, Relief, Cfs, Forward, Backward };

    Method method = Method::InfoGain;
    int top = 10;

    void declare(Parameters& parameters);
    /// It looks for a set of columns that work together, instead of scoring each one.
    bool searches() const { return method >= Method::Cfs; }
    /// What the ranking's scores are.
    std::string scoreName() const;
};

/// Keeps at least one predictor, and every text column, in their order.
FittedFilterPtr fitSelection(const StepInput& input);
FittedFilterPtr loadSelection(const Json& state, const Schema& schema);

} // namespace thymus
