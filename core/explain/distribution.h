#pragma once

#include "core/base/spec.h"
#include "core/binning/binning.h"
#include "core/data/summary.h"

namespace thymus {

/// One predictor of some rows, by class.
struct PredictorHistogram {
    std::shared_ptr<const Attribute> attribute;
    ClassHistogram bars;

    /// For a predictor of labels: each bar's name.
    std::vector<std::string> barNames() const;
};

/// A table of two columns: the predictor's cells in these rows, and their classes.
Dataset predictorWithClass(const DataView& rows, std::size_t predictor);

/// The ways in which naive Bayes can estimate p(value | class), side by side.
struct Distribution {
    PredictorHistogram histogram;
    // The rest is empty unless the predictor is numeric and varies. Each matrix has a column for each class.
    std::vector<double> grid = {};
    /// Heights over `grid`.
    Matrix gaussian = {};
    Matrix kernel = {};
    /// The cut points, between the histogram's two ends.
    std::vector<double> binEdges = {};
    /// Each bin's share of the class, over its width.
    Matrix bins = {};
};

/// With the bins, bandwidth and variance that `learner` would use; MDL bins and the defaults if it has none.
Distribution distributionOf(const DataView& rows, std::size_t predictor, const Spec& learner,
                            const RunContext& context);

} // namespace thymus
