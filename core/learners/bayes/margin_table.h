#pragma once

#include "core/base/matrix.h"
#include "core/base/run_context.h"
#include "core/learners/bayes/bayes_model.h"
#include "core/learners/bayes/margin_kernel.h"

namespace thymus {

/// What weights are fitted to: for each row, each other class (a rival) and each term, the rival's evidence less
/// that for the row's own class. A row is right when every rival's weighted sum is negative.
class MarginTable {
public:
    /// Rows are scored in blocks, which are the same for any number of threads.
    static constexpr std::size_t blockRows = 16 * tileRows;

    /// Every row has a class.
    MarginTable(const DataView& rows, std::span<const double> logPrior, std::size_t termCapacity);
    /// How many rows fit in the memory that one table may take.
    static std::size_t affordableRows(std::size_t classes, std::size_t termCapacity);

    void addTerms(std::span<const EvidenceWriter> terms, const RunContext& context);
    void setPrior(std::span<const double> logPrior);

    std::size_t rowCount() const { return m_rows; }
    std::size_t termCount() const { return m_largest.size(); }
    bool tellsClassesApart(std::size_t term) const { return m_largest[term] >= 0.5; }
    std::size_t rivalCount() const { return m_rivals; }
    std::size_t blockCount() const { return (m_rows + blockRows - 1) / blockRows; }
    double totalWeight() const { return m_totalWeight; }
    std::size_t label(std::size_t row) const { return m_labels[row]; }
    std::size_t rivalClass(std::size_t row, std::size_t rival) const { return rival + (rival >= label(row) ? 1 : 0); }
    /// The place of a row's rival in the kernels' [tile][rival][row] arrays.
    std::size_t cell(std::size_t row, std::size_t rival) const
    {
        return (row / tileRows * m_rivals + rival) * tileRows + row % tileRows;
    }

    MarginTiles block(std::size_t index) const;
    const Code* labelsOfBlock(std::size_t index) const { return &m_labels[index * blockRows]; }
    /// The result points into `storage`.
    PackedWeights pack(std::span<const double> weights, std::vector<std::int32_t>& storage) const;

private:
    std::size_t m_rows;
    std::size_t m_rivals;
    std::size_t m_tileStride;
    /// Padded to whole tiles with rows of weight 0.
    std::vector<Code> m_labels;
    std::vector<float> m_rowWeights;
    double m_totalWeight = 0;
    Buffer<std::int32_t> m_margins;
    Buffer<float> m_offsets;
    /// For each term, in steps.
    std::vector<float> m_largest;
};

/// The model's evidence for `rows`. With `heldOut` they are rows that it counted, and each is left out in turn.
MarginTable marginsOf(const BayesParts& model, const DataView& rows, bool heldOut, const RunContext& context);

/// A row for each block, with the gradient of its -sum of row weight × ln P(y | x), one unused number, and that loss.
Matrix lossesByBlock(const MarginTable& margins, std::span<const double> weights, const RunContext& context);

/// At most `limit` of the rows, in random order. All must have a class.
DataView shuffledSample(const DataView& rows, std::size_t limit, std::uint64_t seed);

} // namespace thymus
