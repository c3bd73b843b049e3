#pragma once

#include "core/learners/interaction/grid_counter.h"

namespace thymus {

/// A regularised linear discriminant over some axes. Unlike counts, it allows for columns that rise and fall
/// together; and being linear, it is still a sum of one table for each column.
class Trend {
public:
    /// Numbers enter by value, and labels and gaps as indicators. Later axes are left out once there are too many.
    Trend(const GridCounter& counter, const std::vector<GridPlan>& singles, const RunContext& context);

    /// For probes [begin, end), each scored by a discriminant that has not seen it.
    void writeEvidence(std::size_t begin, std::size_t end, float* evidence, std::size_t stride) const;
    /// Their evidence and the intercepts add up to the discriminant's scores, times `scale`.
    std::vector<TermPtr> terms() const;
    double intercept(std::size_t c) const { return scale * m_whole(m_featureCount, c); }

private:
    /// Brings the scores, which sum over many columns, into the range of one term.
    static constexpr double scale = 0.25;

    /// A slot sets one feature to a value.
    struct Input {
        std::shared_ptr<const CodedAxis> coded;
        std::vector<std::size_t> features;
        std::vector<double> values;
    };
    /// Weighted sums of products of features, and of features by class with the classes' weights in the last row.
    struct Sums {
        Matrix products;
        Matrix byClass;
    };

    /// `values` are those of a numeric axis's ranges.
    void addInput(const std::shared_ptr<const CodedAxis>& coded, std::vector<double> values);
    Sums sumPart(std::size_t part, const DataView& rows, const RunContext& context) const;
    /// A row of coefficients for each feature, then the intercepts.
    Matrix solve(const std::vector<Sums>& parts, std::size_t leftOut) const;

    std::vector<Input> m_inputs;
    std::size_t m_featureCount = 0;
    std::vector<Matrix> m_withoutPart;
    Matrix m_whole;
};

} // namespace thymus
