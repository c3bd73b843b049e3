#pragma once

#include "core/learners/bayes/bayes_options.h"
#include "core/learners/text/feature_counts.h"
#include "core/learners/text/feature_term.h"

namespace thymus {

/// Multinomial, Bernoulli or complement naive Bayes over the words of a text.
class TextbookTerm : public FeatureTerm {
public:
    using TextModel = BayesOptions::TextModel;

    /// `added` is the smoothing's count for each word and class.
    TextbookTerm(std::size_t predictor, TextModel model, double added, FeatureCounts counts);
    static TermPtr fit(const DataView& training, std::size_t predictor, const BayesOptions& options,
                       const RunContext& context);
    static TermPtr fromJson(const Json& state, const Schema& schema);
    Json state() const override;

    /// Only of the multinomial model, whose evidence is one likelihood for each word, and if the table is not huge.
    std::optional<Likelihoods> likelihoods(const Schema& schema) const override;

    /// P(word | class) as the model defines it; for the complement model, P(word | any other class).
    double probability(FeatureId word, std::size_t c) const;

private:
    TextModel m_model;
    double m_added;
    FeatureCounts m_counts;
    std::vector<double> m_wordTotals;
    /// By class, the count that P(word | class) divides by.
    std::vector<double> m_divisors;
};

} // namespace thymus
