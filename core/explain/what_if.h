#pragma once

#include "core/learners/model.h"

namespace thymus {

/// An imagined row: for each predictor a number or a label's code, and NaN where it is missing.
using Situation = std::vector<double>;

Situation situationOf(const DataView& rows, std::size_t row);
std::string situationText(const Attribute& attribute, double value);

/// The values worth trying for one predictor.
struct WhatIfScale {
    /// The most common labels, or numbers that rise from the 1st to the 99th percentile. Empty for an empty column.
    std::vector<double> values;
    /// The median or the mode, which is among the values.
    double typical = missingNumber;
};

/// One for each predictor, from a sample of the rows.
std::vector<WhatIfScale> whatIfScales(const DataView& rows, const RunContext& context);

/// How the log odds of a class move when one predictor changes and the others stay.
struct NomogramAxis {
    std::size_t predictor = 0;
    /// For each of the scale's values, measured from its typical value.
    std::vector<double> points;
    /// Of the situation's own value.
    double current = 0;

    double reach() const;
};

/// After Možina, Demšar, Kattan and Zupan (2004), but from the model's scores alone, so that any model has one.
struct Nomogram {
    std::vector<NomogramAxis> axes;
    /// Of the situation, by class.
    std::vector<double> probabilities;
};

Nomogram nomogramOf(const Model& model, const std::shared_ptr<const Schema>& schema,
                    const std::vector<WhatIfScale>& scales, const std::vector<std::size_t>& predictors,
                    const Situation& situation, Code target, const RunContext& context);

/// At most `count` predictors, those that move the typical row's odds most first.
std::vector<std::size_t> mostInfluentialPredictors(const Model& model, const DataView& rows,
                                                   const std::vector<WhatIfScale>& scales, Code target,
                                                   std::size_t count, const RunContext& context);

/// A row for each value of the first predictor, and a column for each of the second.
struct PairMap {
    std::vector<std::string> rowNames;
    std::vector<std::string> columnNames;
    Matrix points;
};

/// What the term of exactly these predictors adds to the score of `target`, over its mean for the other classes.
/// Any predictors after the first two stay at their typical values.
PairMap pairMapOf(const Model& model, const std::shared_ptr<const Schema>& schema,
                  const std::vector<WhatIfScale>& scales, const std::vector<std::size_t>& pair, Code target,
                  const RunContext& context);

Situation typicalSituation(const std::vector<WhatIfScale>& scales);

} // namespace thymus
