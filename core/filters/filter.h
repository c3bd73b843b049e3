#pragma once

#include "core/base/run_context.h"
#include "core/base/spec.h"
#include "core/data/data_view.h"

namespace thymus {

/// A preparation step after it has learned from training rows. Immutable.
class FittedFilter {
public:
    virtual ~FittedFilter() = default;

    /// Keeps the rows, and the number and order of the predictors.
    virtual DataView apply(const DataView& rows) const = 0;
    /// For the training rows alone: a step may also drop or reweight them.
    virtual DataView applyToTraining(const DataView& training) const { return apply(training); }

    virtual std::string kind() const = 0;
    virtual Json state() const = 0;
};

using FittedFilterPtr = std::shared_ptr<const FittedFilter>;

class Filter {
public:
    virtual ~Filter() = default;
    virtual FittedFilterPtr fit(const DataView& training, const RunContext& context) const = 0;
};

using FilterPtr = std::shared_ptr<const Filter>;

/// The steps of the Prepare page, with their overrides by column. See preparation.h.
using Preparation = std::vector<Spec>;

} // namespace thymus
