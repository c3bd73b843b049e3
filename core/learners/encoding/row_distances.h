#pragma once

#include "core/learners/encoding/encoded_rows.h"

namespace thymus {

/// Squared Euclidean distances to a fixed set of rows. A sparse predictor that gives a row no feature, such as an empty
/// text, counts as one feature that no other row has. Otherwise that row would be near to all rows.
class RowDistances {
public:
    explicit RowDistances(EncodedRows rows);

    const EncodedRows& rows() const { return m_rows; }

    /// How many probes can meet all rows in some hundredths of a second.
    std::size_t probesInAMoment() const;

    /// From `count` rows of `probes` to the rows [begin, end), which are whole tiles: `end - begin` numbers for each.
    /// It is fastest where `first` and `count` are multiples of 4.
    void from(const EncodedRows& probes, std::size_t first, std::size_t count, std::size_t begin, std::size_t end,
              float* distances) const;
    /// To all rows: `rows().paddedRowCount()` numbers for each probe.
    void from(const EncodedRows& probes, std::size_t first, std::size_t count, float* distances) const
    {
        from(probes, first, count, 0, m_rows.paddedRowCount(), distances);
    }

private:
    void addSparsePart(const SparseEntries& probes, std::size_t probe, std::size_t begin,
                       std::span<float> distances) const;

    EncodedRows m_rows;
    SparseEntries m_rowsByFeature;
};

} // namespace thymus
