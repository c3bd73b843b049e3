#include "core/learners/interaction/trend.h"

#include "core/base/parallel.h"

#include <Eigen/Cholesky>

#include <algorithm>

namespace thymus {
namespace {

constexpr std::size_t trendParts = 8;
constexpr std::size_t mostTrendFeatures = 200;
constexpr std::size_t mostTrendRows = 50'000;

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const RowMajor> asEigen(const Matrix& matrix)
{
    return {matrix.cells().data(), static_cast<Eigen::Index>(matrix.rows()),
            static_cast<Eigen::Index>(matrix.columns())};
}

/// Each range's mean, standardised. The outermost of many ranges count as their neighbours, which tames outliers.
std::vector<double> standardValues(const CodedAxis& coded, const DataView& rows)
{
    const ColumnView cells = rows.predictor(coded.axis->predictor());
    std::vector<double> means(coded.axis->orderedSlots());
    std::vector<double> counts(means.size());
    // Scaled so that no sum overflows.
    constexpr double share = 0.5 / mostTrendRows;
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        if (const std::size_t slot = coded.slotOfRow[row]; slot < means.size() && !std::isnan(cells.number(row))) {
            ++counts[slot];
            means[slot] += cells.number(row) * share;
        }
    }
    for (std::size_t slot = 0; slot < means.size(); ++slot)
        means[slot] /= std::max(counts[slot], 1.0) * 2 * share;
    if (means.size() > 20) {
        means.front() = means[1];
        means.back() = means[means.size() - 2];
    }
    const double low = means.front();
    const double range = means.back() - low;
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t slot = 0; slot < means.size(); ++slot) {
        means[slot] = range > 0 ? std::clamp((means[slot] - low) / range, 0.0, 1.0) : 0;
        total += counts[slot];
        sum += counts[slot] * means[slot];
        squares += counts[slot] * means[slot] * means[slot];
    }
    const double variance = total > 0 ? (squares - sum * sum / total) / total : 0;
    for (double& mean : means)
        mean = variance > 1e-12 ? (mean - sum / total) / std::sqrt(variance) : 0;
    return means;
}

} // namespace

Trend::Trend(const GridCounter& counter, const std::vector<GridPlan>& singles, const RunContext& context)
{
    const DataView rows = counter.rows().slice(0, std::min(counter.rows().rowCount(), mostTrendRows));
    std::vector<std::vector<double>> values(singles.size());
    parallelFor(singles.size(), [&](std::size_t index) {
        if (const CodedAxis& coded = *singles[index].axes[0]; rows.predictor(coded.axis->predictor()).isNumeric())
            values[index] = standardValues(coded, rows);
    });
    for (std::size_t index = 0; index < singles.size(); ++index)
        addInput(singles[index].axes[0], std::move(values[index]));
    std::vector<Sums> parts(trendParts);
    parallelFor(trendParts, [&](std::size_t part) { parts[part] = sumPart(part, rows, context); });
    m_withoutPart.resize(trendParts);
    parallelFor(trendParts, [&](std::size_t part) { m_withoutPart[part] = solve(parts, part); });
    m_whole = solve(parts, trendParts);
}

void Trend::addInput(const std::shared_ptr<const CodedAxis>& coded, std::vector<double> values)
{
    Input input{coded, {}, std::move(values)};
    std::size_t next = m_featureCount;
    if (!input.values.empty())
        input.features.assign(input.values.size(), next++);
    while (input.values.size() < coded->axis->slotCount()) {
        input.features.push_back(next++);
        input.values.push_back(1);
    }
    if (next <= mostTrendFeatures) {
        m_featureCount = next;
        m_inputs.push_back(std::move(input));
    }
}

Trend::Sums Trend::sumPart(std::size_t part, const DataView& rows, const RunContext& context) const
{
    Sums sums{Matrix(m_featureCount, m_featureCount), Matrix(m_featureCount + 1, rows.classCount())};
    std::vector<std::size_t> features(m_inputs.size());
    std::vector<double> values(m_inputs.size());
    for (std::size_t row = part; row < rows.rowCount(); row += trendParts) {
        context.throwIfStopped();
        const double weight = rows.weights()[row];
        const Code label = rows.labels()[row];
        sums.byClass(m_featureCount, label) += weight;
        for (std::size_t index = 0; index < m_inputs.size(); ++index) {
            const Input& input = m_inputs[index];
            features[index] = input.features[input.coded->slotOfRow[row]];
            values[index] = input.values[input.coded->slotOfRow[row]];
            const double weighted = weight * values[index];
            sums.byClass(features[index], label) += weighted;
            // The lower triangle is all that the factorisation reads.
            const std::span<double> products = sums.products.row(features[index]);
            for (std::size_t earlier = 0; earlier <= index; ++earlier)
                products[features[earlier]] += weighted * values[earlier];
        }
    }
    return sums;
}

/// With S the scatter within classes, m the mean and m_c a class's mean: b_c = (n + ridge) (S + ridge I)^-1 (m_c - m),
/// and the intercept is -b_c · (m + m_c) / 2.
Matrix Trend::solve(const std::vector<Sums>& parts, std::size_t leftOut) const
{
    const auto size = static_cast<Eigen::Index>(m_featureCount);
    Matrix coefficients(m_featureCount + 1, parts[0].byClass.columns());
    Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(size, size);
    Eigen::MatrixXd byClass = asEigen(coefficients);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (part != leftOut) {
            scatter += asEigen(parts[part].products);
            byClass += asEigen(parts[part].byClass);
        }
    }
    const double rows = byClass.row(size).sum();
    if (rows <= 0 || size == 0)
        return coefficients;
    const Eigen::VectorXd centre = byClass.topRows(size).rowwise().sum() / rows;
    Eigen::MatrixXd means = Eigen::MatrixXd::Zero(size, byClass.cols());
    for (Eigen::Index c = 0; c < byClass.cols(); ++c) {
        if (const double weight = byClass(size, c); weight > 0) {
            const Eigen::VectorXd mean = byClass.col(c).head(size) / weight;
            scatter.noalias() -= weight * mean * mean.transpose();
            means.col(c) = mean - centre;
        }
    }
    // The ridge is mostly half a row for each feature, so it fades as rows come.
    const double ridge = 0.5 * static_cast<double>(size) + 0.002 * rows;
    scatter.diagonal().array() += ridge;
    const Eigen::MatrixXd slopes = scatter.llt().solve(means) * (rows + ridge);
    for (Eigen::Index c = 0; c < slopes.cols(); ++c) {
        for (Eigen::Index feature = 0; feature < size; ++feature)
            coefficients(feature, c) = slopes(feature, c);
        coefficients(size, c) = -slopes.col(c).dot(centre + means.col(c) / 2);
    }
    return coefficients;
}

void Trend::writeEvidence(std::size_t begin, std::size_t end, float* evidence, std::size_t stride) const
{
    std::vector<double> scores(m_whole.columns());
    for (std::size_t row = begin; row < end; ++row) {
        const Matrix& coefficients = m_withoutPart[row % trendParts];
        std::ranges::copy(coefficients.row(m_featureCount), scores.begin());
        for (const Input& input : m_inputs) {
            const std::size_t slot = input.coded->slotOfRow[row];
            for (std::size_t c = 0; c < scores.size(); ++c)
                scores[c] += coefficients(input.features[slot], c) * input.values[slot];
        }
        for (std::size_t c = 0; c < scores.size(); ++c)
            evidence[c * stride + row - begin] = static_cast<float>(scores[c] * scale);
    }
}

std::vector<TermPtr> Trend::terms() const
{
    std::vector<TermPtr> terms;
    for (const Input& input : m_inputs) {
        std::vector<std::int16_t> steps;
        for (std::size_t slot = 0; slot < input.values.size(); ++slot) {
            for (const double slope : m_whole.row(input.features[slot]))
                steps.push_back(GridTerm::inSteps(slope * input.values[slot] * scale));
        }
        terms.push_back(
            std::make_shared<GridTerm>(std::vector{input.coded->axis}, GridTerm::Detail::Trend, std::move(steps)));
    }
    return terms;
}

} // namespace thymus
