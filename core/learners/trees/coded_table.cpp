#include "core/learners/trees/coded_table.h"

#include "core/base/parallel.h"
#include "core/binning/binning.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr std::size_t knownBinLimit = CodedTable::maxBins - 1;

CodedTable::Coding codeNumbers(const DataView& training, std::size_t column, std::span<Code> bins)
{
    const Binning binning = Binning::fit(training, column, {.method = CutMethod::Frequency, .bins = knownBinLimit});
    binning.apply(training.predictor(column), bins);
    return {true, binning.cuts(), {}};
}

CodedTable::Coding codeLabels(const DataView& training, std::size_t column, std::span<Code> bins)
{
    const ColumnView cells = training.predictor(column);
    const std::vector<double> counts = training.labelWeights(column);
    std::vector<Code> kept;
    for (std::size_t label = 0; label < counts.size(); ++label) {
        if (counts[label] > 0)
            kept.push_back(static_cast<Code>(label));
    }
    std::ranges::stable_sort(kept, std::greater(), [&](Code label) { return counts[label]; });
    kept.resize(std::min(kept.size(), knownBinLimit));

    std::vector<Code> binOfLabel(counts.size(), missingCode);
    for (std::size_t bin = 0; bin < kept.size(); ++bin)
        binOfLabel[kept[bin]] = static_cast<Code>(bin);
    for (std::size_t row = 0; row < bins.size(); ++row)
        bins[row] = cells.code(row) == missingCode ? missingCode : binOfLabel[cells.code(row)];
    return {false, {}, std::move(kept)};
}

} // namespace

CodedTable::CodedTable(const DataView& training, const RunContext& context)
    : m_codings(training.predictorCount()),
      m_groups(blockCount(training.predictorCount(), groupWidth)),
      m_rowAtPlace(training.rowCount()),
      m_classEnds(training.classCount())
{
    const std::span<const Code> labels = training.labels();
    for (const Code label : labels)
        ++m_classEnds[label];
    std::exclusive_scan(m_classEnds.begin(), m_classEnds.end(), m_classEnds.begin(), std::size_t{0});
    Buffer<RowIndex> placeOfRow(labels.size());
    for (RowIndex row = 0; row < labels.size(); ++row) {
        placeOfRow[row] = static_cast<RowIndex>(m_classEnds[labels[row]]++);
        m_rowAtPlace[placeOfRow[row]] = row;
    }

    parallelBlocks(columnCount(), groupWidth, [&](std::size_t begin, std::size_t end) {
        std::vector<Cells>& cells = m_groups[begin / groupWidth];
        cells.resize(labels.size());
        Buffer<Code> bins(labels.size());
        for (std::size_t column = begin; column < end; ++column) {
            context.throwIfStopped();
            m_codings[column] = training.predictor(column).isNumeric() ? codeNumbers(training, column, bins)
                                                                       : codeLabels(training, column, bins);
            static_assert(missingCode + 1 == missingBin);
            for (std::size_t row = 0; row < bins.size(); ++row)
                cells[placeOfRow[row]][column - begin] = static_cast<std::uint8_t>(bins[row] + 1);
        }
    });
}

} // namespace thymus
