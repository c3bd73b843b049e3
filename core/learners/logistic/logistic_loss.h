#pragma once

#include "core/base/run_context.h"
#include "core/learners/encoding/encoded_rows.h"

namespace thymus {

/// -ln likelihood + ridge / 2 × the sum of the squared coefficients, which leaves out the intercepts. A point has, for
/// each equation, the intercept and then a coefficient for each feature.
class LogisticLoss {
public:
    struct Form {
        std::size_t equations = 1;
        /// One more class has the score 0 and the last label.
        bool hasReference = true;
        double ridge = 0;
    };

    LogisticLoss(EncodedRows rows, std::vector<float> labels, std::vector<float> weights, Form form);

    const EncodedRows& rows() const { return m_rows; }
    const Form& form() const { return m_form; }
    std::span<const float> weights() const { return m_weights; }
    double totalWeight() const { return m_totalWeight; }
    std::size_t equationSize() const { return 1 + m_rows.shape().width(); }
    std::size_t pointSize() const { return m_form.equations * equationSize(); }

    double operator()(std::span<const double> point, std::span<double> gradient, const RunContext& context) const;

    /// On some of the rows, with the ridge in proportion to their weight.
    LogisticLoss sample(std::size_t rows, std::uint64_t seed) const;

private:
    struct Pass;

    double addBlock(Pass& pass, std::size_t begin, std::size_t end, std::span<float> scores,
                    std::span<float> sums) const;

    EncodedRows m_rows;
    SparseEntries m_rowsByFeature;
    std::vector<float> m_labels;
    std::vector<float> m_weights;
    double m_totalWeight;
    Form m_form;
};

} // namespace thymus
