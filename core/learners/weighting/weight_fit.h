#pragma once

#include "core/learners/immune/affinity.h"

namespace thymus {

/// Fits the weights of any terms, and a bias for each class, by minimising
/// -sum of row weight × ln P(y | x) + the penalty + sum of bias² / 2. Terms can be added between fits.
class WeightFit {
public:
    enum class Method { Gradient, Immune };

    struct Options {
        double maxWeight = 4;
        /// 0 keeps the prior as it is.
        double maxBias = 20;
        int maxSteps = 40;
        double tolerance = 1e-4;
        /// Sees the start of each fit and each step. The log likelihood is a mean, less the penalty's share.
        std::function<void(double logLikelihood, std::span<const double> weights)> onStep = {};
    };

    /// A fit as it stood, with -sum of row weight × ln P(y | x).
    struct Snapshot {
        std::vector<double> weights;
        std::vector<double> biases;
        double loss = 0;
    };

    /// The context must outlive the fit.
    WeightFit(const DataView& rows, std::vector<double> logPrior, std::size_t termCapacity, Options options,
              const RunContext& context);

    /// Each starts at its centre, or at 0 if that is negative or if nothing can move the weight.
    void addTerms(std::span<const EvidenceWriter> terms, const WeightPenalty& penalty);
    /// The immune search leaves the biases as they are.
    void refit(Method method);
    Snapshot snapshot();
    /// Keeps only this share of all change since then.
    void shrinkTowards(const Snapshot& earlier, double kept);

    const std::vector<double>& weights() const { return m_weights; }
    /// With the biases.
    std::vector<double> logPrior() const;
    /// Truth less posterior, times the row's weight, as [tile][class][row].
    Buffer<float> residuals();
    /// A row of classes for each row, up to a constant for the row.
    Matrix scores();

private:
    /// `point` holds the weights and then the biases. Leaves the residuals in `m_residuals`.
    double penalisedLoss(std::span<const double> point, std::span<double> gradient);
    /// The same at the present weights, unless that was the last to be worked out.
    double presentLoss();
    std::vector<double> point() const;
    void followGradient();
    void searchByImmunity();
    void report(double loss, std::span<const double> weights) const;

    Options m_options;
    const RunContext& m_context;
    MarginTable m_margins;
    std::vector<double> m_logPrior;
    std::vector<double> m_biases;
    std::vector<double> m_weights;
    WeightPenalty m_penalty;
    /// What the penalty charges for weights that have not moved, which reports leave out.
    double m_entryCost = 0;
    Buffer<float> m_residuals;
    /// Where `m_residuals` were found, and the loss there.
    std::vector<double> m_lastPoint;
    double m_lastLoss = 0;
};

} // namespace thymus
