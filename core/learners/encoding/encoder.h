#pragma once

#include "core/base/run_context.h"
#include "core/data/sparse.h"
#include "core/learners/encoding/encoded_rows.h"

#include <algorithm>

namespace thymus {

struct EncoderOptions {
    /// In standard deviations. The default only keeps sums finite.
    double clip = 1e6;
    /// A column's first label gets no indicator, which a regression without a penalty needs.
    bool dropFirstLabel = false;
};

/// Turns rows into vectors, for the learners that measure distances or add up coefficients. A number is standardised,
/// and is 0 if missing. Each label of the training rows has an indicator, as has a missing label; other labels set
/// none. The words of a text keep their proportions, at a length of 1.
class Encoder {
public:
    /// The features of one predictor. A predictor that is constant in the training rows has none.
    struct Part {
        std::size_t predictor = 0;
        bool sparse = false;
        /// Features are numbered with the dense ones first.
        std::size_t first = 0;
        std::size_t width = 1;

        double mean = 0;
        double spread = 1;

        /// Those of the training rows, with `missingCode` last, and their shares. If the first has no indicator,
        /// there is one more than `width`.
        std::vector<Code> labels = {};
        std::vector<double> shares = {};
        /// By code, from `unseenCode` on: the place within the part, or -1.
        std::vector<std::int32_t> placeOfCode = {};

        std::int32_t placeOf(Code label) const { return placeOfCode[label - unseenCode]; }
    };

    static Encoder fit(const DataView& training, const EncoderOptions& options, const RunContext& context);

    EncodedRows encode(const DataView& rows) const;

    const EncodedShape& shape() const { return m_shape; }
    double clip() const { return m_clip; }
    /// In the order of the predictors.
    const std::vector<Part>& parts() const { return m_parts; }
    /// Between two training rows; 1 if they are all alike.
    double meanSquaredDistance() const { return m_meanSquaredDistance; }

    /// Calls `use(row, feature, value)` for the part's features that may differ from 0, row after row.
    template <class Use>
    void visit(const Part& part, const DataView& rows, Use use) const
    {
        const ColumnView cells = rows.predictor(part.predictor);
        const bool hasLabels = !part.labels.empty() && !cells.attribute().absent;
        if (cells.isNumeric()) {
            const double mean = part.mean;
            const double scale = 1 / part.spread;
            const double clip = m_clip;
            for (std::size_t row = 0; row < cells.size(); ++row) {
                const double value = (cells.number(row) - mean) * scale;
                use(row, part.first, std::abs(value) <= clip ? value : value > 0 ? clip : value < 0 ? -clip : 0);
            }
            return;
        }
        for (std::size_t row = 0; row < cells.size() && part.labels.empty(); ++row) {
            const SparseRow words = sparseRow(cells, row);
            const double scale = unitScale(words);
            for (std::size_t place = 0; place < words.size(); ++place)
                use(row, part.first + words.features[place], scale * words.value(place));
        }
        for (std::size_t row = 0; row < cells.size() && hasLabels; ++row) {
            if (const std::int32_t place = part.placeOf(cells.code(row)); place >= 0)
                use(row, part.first + place, 1.0);
        }
    }

    /// What `visit` multiplies the values of a text's words by.
    static double unitScale(const SparseRow& words);

    Json toJson() const;
    static Encoder fromJson(const Json& json, const Schema& schema);

private:
    Encoder(std::vector<Part> parts, const Schema& schema, const EncoderOptions& options);

    SparseEntries sparseEntries(const DataView& rows) const;

    std::vector<Part> m_parts;
    EncodedShape m_shape;
    double m_clip;
    bool m_dropsFirstLabel;
    double m_meanSquaredDistance = 0;
};

/// The rows that have any weight, on the usual scale. The others would still count as neighbours or as support vectors.
DataView rowsWithWeight(const DataView& given);

} // namespace thymus
