#pragma once

#include "core/learners/immune/affinity.h"
#include "core/learners/interaction/grid_counter.h"

namespace thymus {

/// The weights and class biases of a model that gains terms, fitted to the probes' held-out log likelihood.
class WeightFit {
public:
    enum class Method { Gradient, Immune };

    /// The context must outlive the fit.
    WeightFit(const DataView& probes, std::vector<double> logPrior, std::size_t termCapacity,
              const RunContext& context);

    /// New terms start at their centres, or at 0.
    void addTerms(const WeightPenalty& penalty, const MarginTable::Source& source);
    void refit(Method method);

    const std::vector<double>& weights() const { return m_weights; }
    /// With the biases.
    std::vector<double> logPrior() const;
    /// Truth less posterior, times the row's weight, as [class][probe].
    ClassValues residuals(std::size_t stride);

private:
    /// `point` holds the weights and then the biases. Leaves the residuals in `m_residuals`.
    double penalisedLoss(std::span<const double> point, std::span<double> gradient);
    std::vector<double> point() const;
    void followGradient();
    void searchByImmunity();
    void record(double loss, std::span<const double> weights);

    const RunContext& m_context;
    MarginTable m_margins;
    std::vector<double> m_logPrior;
    std::vector<double> m_biases;
    std::vector<double> m_weights;
    WeightPenalty m_penalty;
    /// What the penalty charges for weights that have not moved, which the trace leaves out.
    double m_entryCost = 0;
    Buffer<float> m_residuals;
    int m_steps = 0;
};

} // namespace thymus
