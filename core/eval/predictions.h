#pragma once

#include "core/base/matrix.h"
#include "core/data/column.h"

namespace thymus {

/// A view of class probabilities beside the truth. Rows whose truth is `missingCode` count for nothing.
struct Predictions {
    std::span<const Code> truth;
    /// Empty when every row counts once.
    std::span<const double> weights;
    /// A row of classes for each row.
    std::span<const double> probabilities;
    std::size_t classCount = 0;

    Predictions(std::span<const Code> truth, std::span<const double> weights, const Matrix& probabilities)
        : truth(truth), weights(weights), probabilities(probabilities.cells()), classCount(probabilities.columns())
    {
    }

    std::size_t size() const { return truth.size(); }
    double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
    std::span<const double> row(std::size_t index) const
    {
        return probabilities.subspan(index * classCount, classCount);
    }

    Predictions slice(std::size_t begin, std::size_t end) const
    {
        Predictions part = *this;
        part.truth = truth.subspan(begin, end - begin);
        part.weights = weights.empty() ? weights : weights.subspan(begin, end - begin);
        part.probabilities = probabilities.subspan(begin * classCount, (end - begin) * classCount);
        return part;
    }
};

} // namespace thymus
