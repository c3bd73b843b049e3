#pragma once

#include "core/base/run_context.h"
#include "core/base/spec.h"
#include "core/data/data_view.h"
#include "core/filters/ranked_column.h"

namespace thymus {

class ModelFormulas;

/// A step that changes columns, after it has learned from training rows. Immutable.
class FittedFilter {
public:
    virtual ~FittedFilter() = default;

    /// Keeps the rows, and may add, drop or replace predictors. The result's schema does not depend on the cells.
    virtual DataView apply(const DataView& rows) const = 0;
    /// The predictors of the input that one predictor of the output comes from.
    virtual std::vector<std::size_t> sourcesOf(std::size_t output) const { return {output}; }
    /// It keeps the predictors in their places, but an output's cells may depend on any of them.
    virtual bool readsAllPredictors() const { return false; }
    /// None unless the step cuts numbers into this output's ranges.
    virtual std::optional<std::vector<double>> cuts(std::size_t /*output*/) const { return std::nullopt; }
    /// Empty unless the step selected columns. It is not saved.
    virtual ColumnRanking ranking() const { return {}; }
    /// Does to the formulas of the predictors what `apply` does to cells. Throws an `Error` that names the step if it
    /// cannot be exported.
    virtual void describe(ModelFormulas& formulas) const = 0;

    /// Names the loader, in the step's entry, that reads `state()`.
    virtual std::string kind() const = 0;
    virtual Json state() const = 0;
};

using FittedFilterPtr = std::shared_ptr<const FittedFilter>;

/// The steps of the Prepare page, with their overrides by column. See preparation.h.
using Preparation = std::vector<Spec>;

} // namespace thymus
