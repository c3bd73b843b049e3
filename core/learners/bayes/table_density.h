#pragma once

#include "core/learners/bayes/class_census.h"
#include "core/learners/bayes/term.h"

namespace thymus {

/// Evidence looked up by label or bin.
class TableDensity : public Term {
public:
    /// `evidence` has a row for each bin and a column for each class.
    TableDensity(std::size_t predictor, Binning binning, Matrix evidence);

    static std::shared_ptr<const TableDensity> fit(const DataView& training, std::size_t predictor,
                                                   const BayesOptions& options, const ClassCensus& census);
    /// A categorical kernel: p(v | c) = (1 - lambda) f(v | c) + lambda / K, with a lambda above 0 for each class.
    /// `counts` are as `countByClass` gives them.
    static TermPtr withKernel(std::size_t predictor, Binning binning, const Matrix& counts,
                              std::span<const double> lambdas);
    static TermPtr fromJson(const Json& state, const Schema& schema);

    /// For the likelihoods of labels: what `fit` gives without some of its rows, whose absence `census` reflects. Null
    /// if a label would then be unknown.
    TermPtr without(const DataView& rows, BayesOptions::Smoothing smoothing, const ClassCensus& census) const;

    const Binning* binning() const override { return &m_binning; }
    const Matrix& evidence() const { return m_evidence; }
    /// The evidence for a training row's own class, had the row been left out. That for the other classes stays.
    double heldOutEvidence(std::size_t bin, std::size_t ownClass, double rowWeight) const;

    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    EvidenceWriter heldOutWriter(const DataView& counted) const override;
    std::optional<Likelihoods> likelihoods(const Schema& schema) const override;
    bool describe(ModelFormulas& formulas, double weight) const override;
    Json state() const override;

private:
    void estimateLikelihoods(BayesOptions::Smoothing smoothing, const ClassCensus& census);
    void estimateLifts(const ClassCensus& census);

    Binning m_binning;
    Matrix m_evidence;
    // What `fit` made the evidence from, as (count + extra) / total. Only the counts of likelihoods are saved.
    Matrix m_counts;
    std::vector<double> m_extras;
    std::vector<double> m_totals;
    /// The extra of likelihoods; none for other evidence.
    std::optional<double> m_added;
};

/// The width, in bins, of the smooth density's blur: 0.6 N^-0.3 of the bins.
double blurWidth(double rows, std::size_t bins);

} // namespace thymus
