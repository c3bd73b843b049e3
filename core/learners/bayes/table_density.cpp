#include "core/learners/bayes/table_density.h"

#include "core/base/random.h"
#include "core/learners/bayes/bayes_model.h"
#include "core/math/blur.h"
#include "core/math/information.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace thymus {

namespace {

/// Blurred bins need no exact quantiles, so on a long table a row from each of many stretches will do.
DataView rowsToCut(const DataView& training, std::size_t predictor, const BayesOptions& options)
{
    constexpr std::size_t enough = 50'000;
    const std::size_t stretch = training.rowCount() / enough;
    if (stretch < 2 || options.numeric != BayesOptions::Density::Smooth ||
        options.missing == BayesOptions::Missing::Impute || !training.predictor(predictor).isNumeric())
        return training;
    std::vector<RowIndex> rows(training.rowCount() / stretch);
    for (std::size_t index = 0; index < rows.size(); ++index)
        rows[index] = static_cast<RowIndex>(index * stretch + deriveSeed(0, index) % stretch);
    return training.subset(rows);
}

/// For a count of 0 without smoothing, since scores must be finite.
constexpr double leastLikelihood = 1e-300;

/// How many imaginary rows draw P(c | v) towards P(c).
constexpr double smoothBackOff = 2;

/// The log likelihood of the counted rows' classes, each row left out of the blurred counts in turn.
double heldOutLikelihood(const Matrix& counts, const Matrix& blurred, const std::vector<double>& prior)
{
    const std::vector<double> totals = rowTotals(blurred);

    double sum = 0;
    for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
        for (std::size_t c = 0; c < prior.size(); ++c) {
            if (const double own = std::min(1.0, counts(bin, c)); own > 0)
                sum += counts(bin, c) * std::log((blurred(bin, c) - own + smoothBackOff * prior[c]) /
                                                 (totals[bin] - own + smoothBackOff));
        }
    }
    return sum;
}

/// The usual width, unless a narrower or wider blur clearly predicts left-out rows better.
Matrix bestBlur(const Matrix& counts, std::size_t ordered, double usualWidth, const std::vector<double>& prior)
{
    Matrix best = counts;
    Matrix blurred = counts;
    double bestScore = -std::numeric_limits<double>::infinity();
    for (int doublings = -3; doublings <= 1 && ordered > 1; ++doublings) {
        blurRows<double>(counts.cells(), blurred.cells(), counts.columns(), ordered, std::ldexp(usualWidth, doublings));
        const double score = heldOutLikelihood(counts, blurred, prior) - std::abs(doublings);
        if (score > bestScore) {
            bestScore = score;
            best = blurred;
        }
    }
    return best;
}

} // namespace

double blurWidth(double rows, std::size_t bins)
{
    return 0.6 * std::pow(std::max(rows, 1.0), -0.3) * static_cast<double>(bins);
}

TableDensity::TableDensity(std::size_t predictor, Binning binning, Matrix evidence)
    : Term({predictor}), m_binning(std::move(binning)), m_evidence(std::move(evidence))
{
}

std::shared_ptr<const TableDensity> TableDensity::fit(const DataView& training, std::size_t predictor,
                                                      const BayesOptions& options, const ClassCensus& census)
{
    Binning binning = Binning::fit(rowsToCut(training, predictor, options), predictor, options.binning());
    Matrix counts = binning.countByClass(training, predictor);
    auto density =
        std::make_shared<TableDensity>(predictor, std::move(binning), Matrix(counts.rows(), counts.columns()));
    if (options.numeric == BayesOptions::Density::Smooth) {
        const std::size_t ordered = density->m_binning.cuts().size() + 1;
        density->m_counts = bestBlur(counts, ordered, options.bandwidth * blurWidth(census.total(), ordered),
                                     census.prior(BayesOptions::Smoothing::MEstimate));
        density->estimateLifts(census);
    } else {
        density->m_counts = std::move(counts);
        density->estimateLikelihoods(options.smoothing, census);
    }
    return density;
}

TermPtr TableDensity::without(const DataView& rows, BayesOptions::Smoothing smoothing, const ClassCensus& census) const
{
    auto density = std::make_shared<TableDensity>(*this);
    const ColumnView cells = rows.predictor(predictors()[0]);
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        const Code bin = m_binning.binOf(cells, row);
        if (bin == missingCode)
            continue;
        density->m_counts(bin, rows.labels()[row]) -= rows.weights()[row];
        if (!cells.attribute().declared && !cells.isMissing(row) && std::ranges::max(density->m_counts.row(bin)) <= 0)
            return nullptr;
    }
    density->estimateLikelihoods(smoothing, census);
    return density;
}

/// ln P(v | c).
void TableDensity::estimateLikelihoods(BayesOptions::Smoothing smoothing, const ClassCensus& census)
{
    const auto values = static_cast<double>(std::max<std::size_t>(1, m_counts.rows()));
    const double extra = BayesOptions::addedCount(smoothing, values);
    m_added = extra;
    m_extras.assign(m_counts.columns(), extra);
    m_totals = columnTotals(m_counts);
    for (double& total : m_totals)
        total += extra * values;
    for (std::size_t bin = 0; bin < m_counts.rows(); ++bin) {
        for (std::size_t c = 0; c < m_counts.columns(); ++c) {
            const std::size_t source = census.counts(c) ? c : census.standIn(c);
            const double share = m_totals[source] > 0 ? (m_counts(bin, source) + extra) / m_totals[source] : 1 / values;
            m_evidence(bin, c) = std::log(std::max(share, leastLikelihood));
        }
    }
}

/// ln[P(c | v) / P(c)].
void TableDensity::estimateLifts(const ClassCensus& census)
{
    const std::vector<double> prior = census.prior(BayesOptions::Smoothing::MEstimate);
    for (const double share : prior)
        m_extras.push_back(smoothBackOff * share);
    const std::vector<double> binTotals = rowTotals(m_counts);
    for (std::size_t bin = 0; bin < m_counts.rows(); ++bin) {
        for (std::size_t c = 0; c < prior.size(); ++c)
            m_evidence(bin, c) =
                std::log((m_counts(bin, c) + m_extras[c]) / ((binTotals[bin] + smoothBackOff) * prior[c]));
    }
}

/// Adds ln[(count - w + extra) / (count + extra)], and for likelihoods ln[total / (total - w)].
double TableDensity::heldOutEvidence(std::size_t bin, std::size_t ownClass, double rowWeight) const
{
    if (m_extras.empty())
        return m_evidence(bin, ownClass);
    const double count = m_counts(bin, ownClass);
    const double taken = std::min(rowWeight, count);
    double ratio = (count - taken + m_extras[ownClass]) / (count + m_extras[ownClass]);
    if (!m_totals.empty())
        ratio *= m_totals[ownClass] / std::max(m_totals[ownClass] - taken, m_extras[ownClass]);
    return m_evidence(bin, ownClass) + std::log(ratio);
}

EvidenceWriter TableDensity::heldOutWriter(const DataView& counted) const
{
    // As [bin + 1][class], with zeros in front for cells that have no bin. `own` is for a row of weight 1.
    const std::size_t classes = m_evidence.columns();
    std::vector<float> others(classes);
    std::vector<float> own(classes);
    for (std::size_t cell = 0; cell < m_evidence.cells().size(); ++cell) {
        others.push_back(static_cast<float>(m_evidence.cells()[cell]));
        own.push_back(static_cast<float>(heldOutEvidence(cell / classes, cell % classes, 1)));
    }
    return [=, this](std::size_t begin, std::size_t end, float* evidence, std::size_t stride) {
        const DataView rows = counted.slice(begin, end);
        Buffer<Code> bins(rows.rowCount());
        m_binning.apply(rows.predictor(predictors()[0]), bins);
        const std::span<const Code> labels = rows.labels();
        for (std::size_t row = 0; row < bins.size(); ++row) {
            const std::size_t first = (bins[row] + 1) * classes;
            for (std::size_t c = 0; c < classes; ++c)
                evidence[c * stride + row] = others[first + c];
            evidence[labels[row] * stride + row] =
                rows.isWeighted() && bins[row] != missingCode
                    ? static_cast<float>(heldOutEvidence(bins[row], labels[row], rows.weights()[row]))
                    : own[first + labels[row]];
        }
    };
}

TermPtr TableDensity::withKernel(std::size_t predictor, Binning binning, const Matrix& counts,
                                 std::span<const double> lambdas)
{
    Matrix evidence(counts.rows(), counts.columns());
    const std::vector<double> totals = columnTotals(counts);
    for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
        const double even = 1 / static_cast<double>(counts.rows());
        for (std::size_t c = 0; c < totals.size(); ++c) {
            const double frequency = totals[c] > 0 ? counts(bin, c) / totals[c] : even;
            evidence(bin, c) = std::log((1 - lambdas[c]) * frequency + lambdas[c] * even);
        }
    }
    return std::make_shared<TableDensity>(predictor, std::move(binning), std::move(evidence));
}

void TableDensity::addEvidence(const DataView& rows, double weight, std::span<double> scores) const
{
    std::vector<Code> bins(rows.rowCount());
    m_binning.apply(rows.predictor(predictors()[0]), bins);
    const std::size_t classes = m_evidence.columns();
    for (std::size_t row = 0; row < bins.size(); ++row) {
        if (bins[row] == missingCode)
            continue;
        const std::span<const double> evidence = m_evidence.row(bins[row]);
        for (std::size_t c = 0; c < classes; ++c)
            scores[row * classes + c] += weight * evidence[c];
    }
}

std::optional<Likelihoods> TableDensity::likelihoods(const Schema& schema) const
{
    Likelihoods table{name(schema), m_binning.binNames(*schema.predictors[predictors()[0]]), m_evidence,
                      m_added ? m_counts : Matrix(), m_added.value_or(0)};
    for (double& cell : table.probabilities.cells())
        cell = std::exp(cell);
    // The evidence of smoothed bins is a ratio, and does not add up to 1.
    const auto isOne = [](double total) { return std::abs(total - 1) < 1e-9; };
    return table.values.empty() || std::ranges::all_of(columnTotals(table.probabilities), isOne) ? std::optional(table)
                                                                                                 : std::nullopt;
}

Json TableDensity::state() const
{
    Json state{{"density", "table"},
               {"predictor", predictors()[0]},
               {"bins", m_binning.toJson()},
               {"evidence", m_evidence.cells()}};
    if (m_added)
        state.update({{"counts", m_counts.cells()}, {"added", *m_added}});
    return state;
}

TermPtr TableDensity::fromJson(const Json& state, const Schema& schema)
{
    const std::size_t predictor = storedIndex(state.at("predictor"), schema.predictors.size());
    Binning binning = Binning::fromJson(state.at("bins"), *schema.predictors[predictor]);
    const std::vector<double> cells = storedScores(state.at("evidence"), binning.binCount() * schema.classCount());
    Matrix evidence(binning.binCount(), schema.classCount());
    std::ranges::copy(cells, evidence.cells().begin());
    const auto density = std::make_shared<TableDensity>(predictor, std::move(binning), evidence);
    if (state.contains("counts")) {
        std::ranges::copy(storedNumbers(state.at("counts"), cells.size()), evidence.cells().begin());
        density->m_counts = std::move(evidence);
        density->m_added = state.at("added").get<double>();
    }
    return density;
}

} // namespace thymus
