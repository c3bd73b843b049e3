#pragma once

#include "core/learners/bayes/class_census.h"
#include "core/learners/bayes/term.h"
#include "core/math/kernel_estimate.h"

namespace thymus {

class Formula;

/// A curve for each class over one numeric predictor. Its evidence is the log of the curve's height.
class CurveDensity : public Term {
public:
    /// A Gaussian, or a kernel density if the options ask for one.
    static std::shared_ptr<const CurveDensity> fit(const DataView& training, std::size_t predictor,
                                                   const BayesOptions& options, const ClassCensus& census);
    static TermPtr fromJson(const Json& state, const Schema& schema);

    /// The training rows had fewer than two distinct values, so there are no curves and the evidence is 0.
    virtual bool isFlat() const = 0;
    /// ln p(value | c), for a density that is not flat.
    virtual double logDensity(double value, std::size_t c) const = 0;
    /// One row moves a curve little, so it is not taken out.
    EvidenceWriter heldOutWriter(const DataView& counted) const override { return plainWriter(counted); }
    bool describe(ModelFormulas& formulas, double weight) const override;

protected:
    /// Missing cells count as `fill`, and are skipped if that is missing too.
    CurveDensity(std::size_t predictor, double fill) : Term({predictor}), m_fill(fill) {}

    virtual Formula logDensityFormula(Formula value, std::size_t c) const = 0;
    double filled(double value) const { return std::isnan(value) ? m_fill : value; }
    Json stateOf(const char* density) const;

private:
    double m_fill;
};

struct Bell {
    double mean = 0;
    double deviation = 1;
};

/// Gives the term that the training rows would give without some of them, whose absence the census reflects.
using TermWithout = std::function<TermPtr(const DataView& leftOut, const ClassCensus& census)>;

/// For a Gaussian that skips missing cells. The term is null where subtraction would lose the digits of a variance.
TermWithout gaussianWithout(const DataView& training, std::size_t predictor, bool sampleVariance);

class GaussianDensity : public CurveDensity {
public:
    /// A bell for each class, or none.
    GaussianDensity(std::size_t predictor, double fill, std::vector<Bell> bells);

    const std::vector<Bell>& bells() const { return m_bells; }
    bool isFlat() const override { return m_bells.empty(); }
    double logDensity(double value, std::size_t c) const final;
    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    std::optional<Likelihoods> likelihoods(const Schema& schema) const override;
    Json state() const override;

private:
    Formula logDensityFormula(Formula value, std::size_t c) const override;

    std::vector<Bell> m_bells;
    std::vector<double> m_means;
    std::vector<double> m_inverseDeviations;
    std::vector<double> m_logPeaks;
};

class KernelDensity : public CurveDensity {
public:
    /// An estimate for each class, or none.
    KernelDensity(std::size_t predictor, double fill, std::vector<KernelEstimate> estimates);

    const std::vector<KernelEstimate>& estimates() const { return m_estimates; }
    bool isFlat() const override { return m_estimates.empty(); }
    double logDensity(double value, std::size_t c) const override { return m_estimates[c].logDensity(value); }
    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    Json state() const override;

private:
    Formula logDensityFormula(Formula value, std::size_t c) const override;

    std::vector<KernelEstimate> m_estimates;
};

} // namespace thymus
