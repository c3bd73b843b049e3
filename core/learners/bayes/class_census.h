#pragma once

#include "core/learners/bayes/bayes_options.h"

namespace thymus {

/// The classes of some training rows.
class ClassCensus {
public:
    explicit ClassCensus(const DataView& training);
    /// `declared` says whether the file listed the classes.
    ClassCensus(std::vector<double> weights, bool declared);

    const std::vector<double>& weights() const { return m_weights; }
    double total() const { return m_total; }
    /// The class has rows or was declared. Any other is known from test rows alone, so it must change nothing.
    bool counts(std::size_t c) const { return m_declared || m_weights[c] > 0; }
    /// The class itself or, if it has no rows, the largest. With that one's evidence and a lower prior it never wins.
    std::size_t standIn(std::size_t c) const { return m_weights[c] > 0 ? c : m_largest; }

    /// P(c), which is tiny for a class that does not count.
    std::vector<double> prior(BayesOptions::Smoothing smoothing) const;
    std::vector<double> logPrior(BayesOptions::Smoothing smoothing) const;

private:
    std::vector<double> m_weights;
    double m_total;
    std::size_t m_largest;
    bool m_declared;
};

} // namespace thymus
