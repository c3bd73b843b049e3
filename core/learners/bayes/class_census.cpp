#include "core/learners/bayes/class_census.h"

#include "core/math/softmax.h"

#include <numeric>

namespace thymus {

ClassCensus::ClassCensus(const DataView& training)
    : ClassCensus(training.classWeights(), training.schema().target->declared)
{
}

ClassCensus::ClassCensus(std::vector<double> weights, bool declared)
    : m_weights(std::move(weights)),
      m_total(std::accumulate(m_weights.begin(), m_weights.end(), 0.0)),
      m_largest(argMax(m_weights)),
      m_declared(declared || m_total <= 0)
{
}

std::vector<double> ClassCensus::prior(BayesOptions::Smoothing smoothing) const
{
    constexpr double unheardOf = 1e-15;
    double classes = 0;
    for (std::size_t c = 0; c < m_weights.size(); ++c)
        classes += counts(c) ? 1 : 0;
    const double extra = BayesOptions::addedCount(smoothing, classes);
    std::vector<double> prior(m_weights.size());
    for (std::size_t c = 0; c < prior.size(); ++c)
        prior[c] =
            counts(c) && m_weights[c] + extra > 0 ? (m_weights[c] + extra) / (m_total + classes * extra) : unheardOf;
    return prior;
}

std::vector<double> ClassCensus::logPrior(BayesOptions::Smoothing smoothing) const
{
    std::vector<double> logs = prior(smoothing);
    for (double& share : logs)
        share = std::log(share);
    return logs;
}

} // namespace thymus
