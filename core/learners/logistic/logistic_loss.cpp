#include "core/learners/logistic/logistic_loss.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/learners/encoding/tile_kernel.h"
#include "core/learners/logistic/softmax_kernel.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// Their cells stay in the cache between the scores and the gradient.
constexpr std::size_t logisticBlockRows = 256;

/// Adds, to a row of `width` sums, the listed rows of `table` times their values.
void addListedRows(const SparseEntries& lists, std::size_t list, const float* table, std::span<float> sums)
{
    for (std::size_t entry = lists.starts[list]; entry < lists.starts[list + 1]; ++entry) {
        const float* row = table + lists.places[entry] * sums.size();
        const float value = lists.values[entry];
        for (std::size_t at = 0; at < sums.size(); ++at)
            sums[at] += value * row[at];
    }
}

} // namespace

/// What all blocks of rows share at one point.
struct LogisticLoss::Pass {
    /// By equation: the intercept and the dense coefficients.
    std::vector<float> dense;
    /// By feature, and by row: one for each equation.
    std::vector<float> sparse;
    Buffer<float> residuals;
};

LogisticLoss::LogisticLoss(EncodedRows rows, std::vector<float> labels, std::vector<float> weights, Form form)
    : m_rows(std::move(rows)),
      m_rowsByFeature(m_rows.sparse().transposed(m_rows.shape().sparseWidth)),
      m_labels(std::move(labels)),
      m_weights(std::move(weights)),
      m_totalWeight(std::reduce(m_weights.begin(), m_weights.end(), 0.0)),
      m_form(form)
{
    m_labels.resize(m_rows.paddedRowCount());
    m_weights.resize(m_rows.paddedRowCount());
}

double LogisticLoss::addBlock(Pass& pass, std::size_t begin, std::size_t end, std::span<float> scores,
                              std::span<float> sums) const
{
    const std::size_t equations = m_form.equations;
    const Tiles tiles{m_rows.cellsOf(begin), end - begin, m_rows.shape().denseWidth};
    const std::size_t sparseRows = pass.sparse.empty() ? 0 : std::min(end, m_rows.rowCount()) - begin;
    for (std::size_t c = 0; c < equations; ++c) {
        const float* coefficients = &pass.dense[c * (1 + tiles.width)];
        std::fill_n(&scores[c * tiles.rows], tiles.rows, coefficients[0]);
        addRowProducts(tiles, coefficients + 1, &scores[c * tiles.rows]);
    }
    for (std::size_t row = 0; row < sparseRows; ++row) {
        const std::span<float> own(&pass.residuals[(begin + row) * equations], equations);
        std::ranges::fill(own, 0.0F);
        addListedRows(m_rows.sparse(), begin + row, pass.sparse.data(), own);
        for (std::size_t c = 0; c < equations; ++c)
            scores[c * tiles.rows + row] += own[c];
    }
    const double loss = softmaxResiduals(scores.data(), tiles.rows, equations, m_form.hasReference, &m_labels[begin],
                                         &m_weights[begin]);
    static const std::vector<float> ones(logisticBlockRows, 1);
    for (std::size_t c = 0; c < equations; ++c) {
        const float* residuals = &scores[c * tiles.rows];
        float* ofEquation = &sums[c * (1 + tiles.width) * partialSums];
        addFeatureProducts({ones.data(), tiles.rows, 1}, residuals, ofEquation);
        addFeatureProducts(tiles, residuals, ofEquation + partialSums);
        for (std::size_t row = 0; row < sparseRows; ++row)
            pass.residuals[(begin + row) * equations + c] = residuals[row];
    }
    return loss;
}

double LogisticLoss::operator()(std::span<const double> point, std::span<double> gradient,
                                const RunContext& context) const
{
    const std::size_t equations = m_form.equations;
    const std::size_t dense = 1 + m_rows.shape().denseWidth;
    const std::size_t sparse = m_rows.shape().sparseWidth;
    const std::size_t rows = m_rows.paddedRowCount();
    Pass pass{std::vector<float>(equations * dense), std::vector<float>(sparse * equations),
              Buffer<float>(sparse > 0 ? rows * equations : 0)};
    double loss = 0;
    for (std::size_t c = 0, at = 0; c < equations; ++c) {
        for (std::size_t term = 0; term < dense + sparse; ++term, ++at) {
            (term < dense ? pass.dense[c * dense + term] : pass.sparse[(term - dense) * equations + c]) =
                static_cast<float>(point[at]);
            gradient[at] = term == 0 ? 0 : m_form.ridge * point[at];
            loss += gradient[at] * point[at] / 2;
        }
    }

    // Each task's last sum is its loss.
    const std::size_t taskRows = logisticBlockRows * std::max<std::size_t>(16, rows / logisticBlockRows / 64);
    std::vector<std::vector<double>> totals(blockCount(rows, taskRows));
    parallelBlocks(rows, taskRows, [&](std::size_t begin, std::size_t end) {
        Buffer<float> scores(equations * logisticBlockRows);
        std::vector<float> sums(pass.dense.size() * partialSums);
        std::vector<double>& total = totals[begin / taskRows];
        total.resize(pass.dense.size() + 1);
        for (std::size_t first = begin; first < end; first += logisticBlockRows) {
            context.throwIfStopped();
            total.back() += addBlock(pass, first, std::min(end, first + logisticBlockRows), scores, sums);
        }
        for (std::size_t at = 0; at < sums.size(); ++at)
            total[at / partialSums] += sums[at];
    });
    for (const std::vector<double>& total : totals) {
        loss += total.back();
        for (std::size_t c = 0; c < equations; ++c) {
            for (std::size_t term = 0; term < dense; ++term)
                gradient[c * equationSize() + term] += total[c * dense + term];
        }
    }
    parallelBlocks(sparse, 4096, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        std::vector<float> sums(equations);
        for (std::size_t feature = begin; feature < end; ++feature) {
            std::ranges::fill(sums, 0.0F);
            addListedRows(m_rowsByFeature, feature, pass.residuals.data(), sums);
            for (std::size_t c = 0; c < equations; ++c)
                gradient[c * equationSize() + dense + feature] += sums[c];
        }
    });
    return loss;
}

LogisticLoss LogisticLoss::sample(std::size_t rows, std::uint64_t seed) const
{
    // One row from each of equal stretches, which needs no pass over the others.
    Random random(seed);
    const std::size_t stretch = m_rows.rowCount() / rows;
    std::vector<RowIndex> chosen(rows);
    std::vector<float> labels(rows);
    std::vector<float> weights(rows);
    for (std::size_t place = 0; place < rows; ++place) {
        chosen[place] = static_cast<RowIndex>(place * m_rows.rowCount() / rows + random.below(stretch));
        labels[place] = m_labels[chosen[place]];
        weights[place] = m_weights[chosen[place]];
    }
    LogisticLoss part(m_rows.subset(chosen), std::move(labels), std::move(weights), m_form);
    part.m_form.ridge *= part.m_totalWeight / m_totalWeight;
    return part;
}

} // namespace thymus
