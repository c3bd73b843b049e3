#pragma once

#include "core/learners/encoding/encoder.h"
#include "core/learners/model.h"

namespace thymus {

/// Each table has a row for the intercept and then one for each feature, with a number for each class.
struct LogisticTables {
    std::vector<float> coefficients;
    /// Standard errors, or none. That of the intercept is for predictors in their own units. 0 marks a feature that
    /// follows from others, and the largest float one whose coefficient has no finite best value.
    std::vector<float> errors;
    /// The odds of these classes are compared with those of the last.
    std::vector<Code> classes;
};

inline constexpr float unboundedError = std::numeric_limits<float>::max();

/// A class's score is its intercept + the sum of coefficient × feature. A label that the training rows lack counts as
/// the mean over their labels.
class LogisticModel : public Model {
public:
    LogisticModel(Encoder encoder, LogisticTables tables, std::shared_ptr<const Schema> schema);
    static ModelPtr load(const Json& state, const std::shared_ptr<const Schema>& schema);

    void logScores(const DataView& rows, std::span<double> scores) const override;
    std::optional<Explanation> explain(const DataView& rows, std::size_t row) const override;
    ModelSummary summary() const override;
    bool describe(ModelFormulas& formulas) const override;
    std::string kind() const override { return "logistic"; }
    Json state() const override;

private:
    const float* coefficientsOf(std::size_t feature) const
    {
        return &m_tables.coefficients[(1 + feature) * m_prior.size()];
    }
    /// Adds the part's evidence, which is 0 on average over the training rows unless the part is text.
    void addEvidence(std::size_t part, const DataView& rows, std::span<double> scores) const;

    Encoder m_encoder;
    LogisticTables m_tables;
    std::shared_ptr<const Schema> m_schema;
    /// By part and class: the mean coefficient over the training rows' labels.
    Matrix m_labelMeans;
    std::vector<double> m_prior;
};

} // namespace thymus
