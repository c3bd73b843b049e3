#pragma once

#include "core/learners/bayes/term.h"
#include "core/learners/encoding/encoder.h"
#include "core/learners/hybrid/regions.h"

namespace thymus {

/// Evidence from stored training rows: a constant, plus the sum over the rows of similarity × coefficient. It belongs
/// to no single predictor.
class SimilarRowsTerm : public Term {
public:
    /// The rows as the kernels see them.
    struct StoredRows {
        /// The predictors that the encoder reads.
        std::vector<std::size_t> used;
        Encoder encoder;
        EncodedRows cells;
        std::vector<Code> labels;
        std::vector<RowIndex> sources;
    };
    /// The kernels that share a way to measure distance.
    struct Metric {
        Regions regions;
        std::vector<KernelSum> sums;
    };

    SimilarRowsTerm(StoredRows rows, std::vector<Metric> metrics, std::vector<double> constant);
    static TermPtr fromJson(const Json& state, const Schema& schema);

    std::string name(const Schema& schema) const override;
    void addEvidence(const DataView& rows, double weight, std::span<double> scores) const override;
    void addSimilarRows(const DataView& row, double weight, std::vector<SimilarRow>& found) const override;
    Json state() const override;

private:
    EncodedRows encoded(const DataView& rows) const
    {
        return m_rows.encoder.encode(rows.selectPredictors(m_rows.used));
    }

    StoredRows m_rows;
    std::vector<Metric> m_metrics;
    std::vector<double> m_constant;
};

} // namespace thymus
