#pragma once

#include "core/learners/text/feature_term.h"

namespace thymus {

/// A fitted weight for each feature and class. A row's sum is divided by the square root of its features' masses.
class LinearTerm : public FeatureTerm {
public:
    /// `weights` has a row of classes for each of `masses`. `texts` is as in `FeatureCounts`.
    LinearTerm(std::size_t predictor, std::span<const float> weights, std::vector<float> masses,
               std::vector<double> texts);
    static TermPtr fromJson(const Json& state, const Schema& schema);
    Json state() const override;

    static std::string nameOf(const std::string& column);
    std::string name(const Schema& schema) const override { return nameOf(Term::name(schema)); }

private:
    double scale(const SparseRow& row) const override;
    Formula scaleFormula(Formula words) const override;

    std::vector<float> m_masses;
    std::vector<double> m_texts;
};

} // namespace thymus
