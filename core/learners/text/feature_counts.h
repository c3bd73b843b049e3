#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/data/sparse.h"

namespace thymus {

/// How often each class has each feature of a sparse column, with the rows' weights.
struct FeatureCounts {
    /// A row of classes for each feature.
    Matrix byClass;
    /// For each class, the weight of the rows that have a text.
    std::vector<double> texts;

    /// With `presence`, a feature counts once in a row, whatever its value.
    static FeatureCounts of(const DataView& training, std::size_t predictor, bool presence, const RunContext& context);

    std::size_t featureCount() const { return byClass.rows(); }
    /// How many classes have a text.
    std::size_t classesWithTexts() const;

    void addTo(Json& state) const;
    static FeatureCounts fromJson(const Json& state, std::size_t features, std::size_t classes);
};

/// For each feature, how many of the rows have it.
std::vector<std::uint32_t> rowsWithEachFeature(const ColumnView& cells);

} // namespace thymus
