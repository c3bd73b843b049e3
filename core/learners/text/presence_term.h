#pragma once

#include "core/learners/text/feature_counts.h"
#include "core/learners/text/feature_term.h"

namespace thymus {

/// Multinomial evidence on presence, made fit for weighting: it is centred over the classes, and divided by the
/// square root of the number of features, since the features of one text repeat each other.
class PresenceTerm : public FeatureTerm {
public:
    PresenceTerm(std::size_t predictor, FeatureCounts counts);
    static std::shared_ptr<const PresenceTerm> fit(const DataView& training, std::size_t predictor,
                                                   const RunContext& context);
    static TermPtr fromJson(const Json& state, const Schema& schema);
    Json state() const override;

    /// Leaves out every copy of the row's text, and the features that are in the vocabulary only through those.
    EvidenceWriter heldOutWriter(const DataView& counted) const override;

    const FeatureCounts& counts() const { return m_counts; }
    /// Empty once loaded.
    const std::vector<std::uint32_t>& rowsWithFeature() const { return m_rowsWithFeature; }

private:
    struct CountedRow {
        Code text;
        Code label;
        double weight;
    };

    double scale(const SparseRow& row) const override;
    Formula scaleFormula(Formula words) const override;
    void heldOutEvidence(const ColumnView& cells, std::size_t row, std::vector<FeatureId>& known,
                         std::span<double> evidence) const;

    FeatureCounts m_counts;
    double m_added;
    /// By class: all its counts, with the added ones.
    std::vector<double> m_divisors;
    std::vector<std::uint32_t> m_rowsWithFeature;
    /// In order of text and label.
    std::vector<CountedRow> m_countedRows;
};

} // namespace thymus
