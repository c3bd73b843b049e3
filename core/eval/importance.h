#pragma once

#include "core/filters/filter.h"
#include "core/learners/model.h"

namespace thymus {

inline constexpr std::size_t maxImportancePredictors = 2000;

/// Permutation importance (Breiman, 2001): what a model loses when one predictor's cells are exchanged among the rows.
struct Importance {
    struct OfPredictor {
        std::string name;
        double logLossAdded = 0;
        /// Of `logLossAdded`, over the rows.
        double standardError = 0;
        double accuracyLost = 0;
    };

    /// The most log loss first.
    std::vector<OfPredictor> predictors;
    std::size_t testedRows = 0;
    /// The tested rows took no part in the fits.
    bool heldOut = false;
};

/// The predictor's cells in another order, in which no row keeps its own.
DataView withCellsExchanged(const DataView& rows, std::size_t predictor, std::uint64_t seed);

/// On a sample of the rows that have a class. Throws `Error` if there are fewer than two, or too many predictors.
Importance permutationImportance(const Model& model, const DataView& rows, const RunContext& context);

/// On the test rows of a cross-validation of its own, since a flexible model depends on noise in its training rows.
Importance crossValidatedImportance(const DataView& rows, const Preparation& preparation, const Spec& spec,
                                    const RunContext& context);

} // namespace thymus
