#include "core/learners/bayes/margin_table.h"

#include "core/base/large_buffer.h"
#include "core/base/parallel.h"
#include "core/base/random.h"

#include <algorithm>
#include <numeric>

namespace thymus {

MarginTable::MarginTable(const DataView& rows, std::span<const double> logPrior, std::size_t termCapacity)
    : m_rows(rows.rowCount()),
      m_rivals(rows.classCount() - 1),
      m_tileStride((termCapacity + 1) / 2 * m_rivals * tileRows),
      m_labels(rows.labels().begin(), rows.labels().end()),
      m_rowWeights(rows.weights().begin(), rows.weights().end()),
      m_totalWeight(std::accumulate(rows.weights().begin(), rows.weights().end(), 0.0))
{
    const std::size_t tiles = thymus::blockCount(m_rows, tileRows);
    m_labels.resize(tiles * tileRows);
    m_rowWeights.resize(tiles * tileRows);
    allocateLarge(m_margins, tiles * m_tileStride);
    m_offsets.resize(tiles * tileRows * m_rivals);
    setPrior(logPrior);
}

std::size_t MarginTable::affordableRows(std::size_t classes, std::size_t termCapacity)
{
    constexpr std::size_t mostBytes = std::size_t{192} << 20;
    return std::max(tileRows, mostBytes / (std::max<std::size_t>(classes - 1, 1) * (2 * termCapacity + 6) + 8));
}

void MarginTable::setPrior(std::span<const double> logPrior)
{
    std::vector<float> byLabel(m_rivals + 1);
    for (std::size_t rival = 0; rival < m_rivals; ++rival) {
        // A tie goes to the first class.
        for (std::size_t own = 0; own <= m_rivals; ++own)
            byLabel[own] = static_cast<float>(rival < own ? logPrior[rival] - logPrior[own]
                                                          : logPrior[rival + 1] - logPrior[own] - 1e-6);
        for (std::size_t row = 0; row < m_labels.size(); row += tileRows) {
            std::transform(&m_labels[row], &m_labels[row] + tileRows, &m_offsets[cell(row, rival)],
                           [&](Code own) { return byLabel[own]; });
        }
    }
}

void MarginTable::addTerms(std::span<const EvidenceWriter> terms, const RunContext& context)
{
    constexpr std::size_t batchRows = 2 * blockRows;
    const std::size_t count = terms.size();
    const std::size_t first = termCount();
    m_largest.resize(first + count);
    std::mutex largestMutex;
    parallelBlocks(m_rows, batchRows, [&](std::size_t begin, std::size_t end) {
        // Not a power of two, or all classes would share a few cache sets.
        constexpr std::size_t stride = batchRows + tileRows;
        std::vector<float> evidence((m_rivals + 1) * stride);
        std::vector<float> largest(count);
        for (std::size_t index = 0; index < count; ++index) {
            context.throwIfStopped();
            terms[index](begin, end, evidence.data(), stride);
            const std::size_t term = first + index;
            for (std::size_t row = begin; row < end; row += tileRows) {
                std::int32_t* cells = m_margins.data() + row / tileRows * m_tileStride + term / 2 * m_rivals * tileRows;
                largest[index] = std::max(largest[index], storeMargins(&evidence[row - begin], stride, &m_labels[row],
                                                                       m_rivals, term % 2 == 1, cells));
            }
        }
        const std::lock_guard lock(largestMutex);
        for (std::size_t index = 0; index < count; ++index)
            m_largest[first + index] = std::max(m_largest[first + index], largest[index]);
    });
}

MarginTiles MarginTable::block(std::size_t index) const
{
    const std::size_t row = index * blockRows;
    return {.margins = m_margins.data() + row / tileRows * m_tileStride,
            .tileStride = m_tileStride,
            .offsets = m_offsets.data() + row * m_rivals,
            .rowWeights = m_rowWeights.data() + row,
            .tiles = std::min(blockRows, m_labels.size() - row) / tileRows,
            .pairs = (termCount() + 1) / 2,
            .rivals = m_rivals};
}

PackedWeights MarginTable::pack(std::span<const double> weights, std::vector<std::int32_t>& storage) const
{
    double heaviest = 1;
    double widestSum = 1;
    for (std::size_t term = 0; term < weights.size(); ++term) {
        heaviest = std::max(heaviest, weights[term]);
        widestSum += weights[term] * (m_largest[term] + 1);
    }
    // Rounding at most doubles a weight, so 2^30 leaves room for it.
    const double scale = std::min(32767 / heaviest, 0x1p30 / widestSum);
    storage.assign((weights.size() + 1) / 2, 0);
    for (std::size_t term = 0; term < weights.size(); ++term)
        storage[term / 2] |= (static_cast<std::int32_t>(2 * weights[term] * scale) + 1) / 2 << (term % 2 * 16);
    return {storage.data(), static_cast<float>(marginStep / scale)};
}

MarginTable marginsOf(const BayesParts& model, const DataView& rows, bool heldOut, const RunContext& context)
{
    std::vector<EvidenceWriter> writers(model.terms.size());
    parallelFor(writers.size(), [&](std::size_t term) {
        context.throwIfStopped();
        writers[term] = heldOut ? model.terms[term]->heldOutWriter(rows) : model.terms[term]->plainWriter(rows);
    });
    MarginTable margins(rows, model.prior, writers.size());
    margins.addTerms(writers, context);
    return margins;
}

Matrix lossesByBlock(const MarginTable& margins, std::span<const double> weights, const RunContext& context)
{
    std::vector<float> inPairs(weights.begin(), weights.end());
    inPairs.push_back(0);
    Matrix parts(margins.blockCount(), weights.size() + 2);
    parallelFor(parts.rows(), [&](std::size_t block) {
        context.throwIfStopped();
        Buffer<float> residuals(MarginTable::blockRows * margins.rivalCount());
        parts.row(block).back() =
            lossWithGradient(margins.block(block), inPairs.data(), residuals.data(), parts.row(block).data());
    });
    return parts;
}

namespace {

/// As in a file that is sorted by class. The measure is Cohen's kappa between each row's class and the next row's.
bool neighboursShareClass(const DataView& rows)
{
    constexpr double leastKappa = 0.02;
    const std::span<const Code> labels = rows.labels();
    const double step = 1 / static_cast<double>(labels.size());
    std::vector<double> shares(rows.classCount());
    double same = 0;
    for (std::size_t row = 1; row < labels.size(); ++row) {
        shares[labels[row]] += step;
        same += labels[row] == labels[row - 1] ? step : 0;
    }
    const double chance = std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0);
    return same - chance > leastKappa * (1 - chance);
}

} // namespace

DataView shuffledSample(const DataView& rows, std::size_t limit, std::uint64_t seed)
{
    // In a table larger than the cache, neighbours stay together so that memory is read in runs. Runs of
    // one class would give the first rows of the sample the wrong class shares.
    const std::size_t run = rows.rowCount() > 100'000 && limit > 50'000 && !neighboursShareClass(rows) ? tileRows : 1;
    std::vector<RowIndex> starts(blockCount(rows.rowCount(), run));
    std::iota(starts.begin(), starts.end(), RowIndex{0});
    Random random(seed);
    std::vector<RowIndex> picked;
    picked.reserve(std::min(limit, rows.rowCount()));
    for (std::size_t next = 0; next < starts.size() && picked.size() < limit; ++next) {
        std::swap(starts[next], starts[next + random.below(starts.size() - next)]);
        const std::size_t first = starts[next] * run;
        for (std::size_t row = first; row < std::min(first + run, rows.rowCount()) && picked.size() < limit; ++row)
            picked.push_back(static_cast<RowIndex>(row));
    }
    return rows.subset(picked);
}

} // namespace thymus
