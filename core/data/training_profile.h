#pragma once

#include "core/data/data_view.h"

namespace thymus {

/// How one column's cells spread over a few bins. The last bin is for missing cells, and the one before it for the
/// numbers above all cuts or the labels that are not listed.
struct ColumnProfile {
    /// Rising. A number on a cut is in the lower bin.
    std::vector<double> cuts = {};
    /// The most frequent first.
    std::vector<Code> labels = {};
    /// Rows in each bin.
    std::vector<double> counts = {};
    /// NaN unless the column has numbers.
    double median = missingNumber;
    /// Of the cells, to recognise the same rows in another file.
    std::uint32_t checksum = 0;

    std::size_t binCount() const { return cuts.size() + labels.size() + 2; }
    std::size_t binOf(const ColumnView& cells, std::size_t row) const;
    /// Such as "up to 4", "above 4, up to 9", a label, or "missing".
    std::string binText(const Attribute& attribute, std::size_t bin) const;
};

/// What a model remembers of its training rows, to tell what is usual and what has changed. It counts a sample of the
/// rows, whatever their weights.
struct TrainingProfile {
    std::size_t rowCount = 0;
    /// One for each predictor.
    std::vector<ColumnProfile> columns = {};

    static TrainingProfile of(const DataView& rows);
    /// Whether these are the very rows, in the columns that they have.
    bool isOf(const DataView& rows) const;

    Json toJson() const;
    static TrainingProfile fromJson(const Json& json, const Schema& schema);
};

} // namespace thymus
