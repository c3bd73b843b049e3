#include "core/learners/weighting/weight_fit.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/learners/immune/population_search.h"
#include "core/math/information.h"
#include "core/math/minimise.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

constexpr double biasStiffness = 0.5;

} // namespace

WeightFit::WeightFit(const DataView& rows, std::vector<double> logPrior, std::size_t termCapacity, Options options,
                     const RunContext& context)
    : m_options(std::move(options)),
      m_context(context),
      m_margins(rows, logPrior, termCapacity),
      m_logPrior(std::move(logPrior)),
      m_biases(m_logPrior.size()),
      m_residuals(m_margins.blockCount() * MarginTable::blockRows * m_margins.rivalCount())
{
}

void WeightFit::addTerms(std::span<const EvidenceWriter> terms, const WeightPenalty& penalty)
{
    m_margins.addTerms(terms, m_context);
    for (std::size_t term = 0; term < terms.size(); ++term) {
        m_penalty.add(1, penalty.centres[term], penalty.stiffness[term]);
        const bool movable = penalty.stiffness[term] > 0 || m_margins.tellsClassesApart(m_weights.size());
        m_weights.push_back(movable ? std::max(0.0, penalty.centres[term]) : 0);
        m_entryCost += penalty.stiffness[term] * std::pow(m_weights.back() - penalty.centres[term], 2);
    }
}

std::vector<double> WeightFit::logPrior() const
{
    std::vector<double> prior = m_logPrior;
    std::ranges::transform(prior, m_biases, prior.begin(), std::plus());
    return prior;
}

std::vector<double> WeightFit::point() const
{
    std::vector<double> point = m_weights;
    point.insert(point.end(), m_biases.begin(), m_biases.end());
    return point;
}

double WeightFit::penalisedLoss(std::span<const double> point, std::span<double> gradient)
{
    const std::size_t terms = m_weights.size();
    const std::size_t rivals = m_margins.rivalCount();
    std::ranges::copy(point.subspan(terms), m_biases.begin());
    m_margins.setPrior(logPrior());
    std::vector<float> weights(point.begin(), point.end());
    weights[terms] = 0;

    // A row for each block: the terms, one for padding, the biases and the loss.
    Matrix parts(m_margins.blockCount(), point.size() + 2);
    parallelFor(parts.rows(), [&](std::size_t block) {
        m_context.throwIfStopped();
        const std::span<double> part = parts.row(block);
        const std::size_t first = block * MarginTable::blockRows;
        part.back() =
            lossWithGradient(m_margins.block(block), weights.data(), m_residuals.data() + first * rivals, part.data());
        const std::span<double> biases = part.subspan(terms + 1);
        for (std::size_t row = first; row < std::min(m_margins.rowCount(), first + MarginTable::blockRows); ++row) {
            float against = 0;
            for (std::size_t rival = 0; rival < rivals; ++rival) {
                biases[m_margins.rivalClass(row, rival)] += m_residuals[m_margins.cell(row, rival)];
                against += m_residuals[m_margins.cell(row, rival)];
            }
            biases[m_margins.label(row)] -= against;
        }
    });

    const std::vector<double> totals = columnTotals(parts);
    double loss = totals.back() + m_penalty.cost(point);
    for (std::size_t term = 0; term < terms; ++term)
        gradient[term] = totals[term] + 2 * m_penalty.stiffness[term] * (point[term] - m_penalty.centres[term]);
    for (std::size_t c = 0; c < m_biases.size(); ++c) {
        gradient[terms + c] = totals[terms + 1 + c] + 2 * biasStiffness * m_biases[c];
        loss += biasStiffness * m_biases[c] * m_biases[c];
    }
    m_lastPoint.assign(point.begin(), point.end());
    return m_lastLoss = loss;
}

double WeightFit::presentLoss()
{
    std::vector<double> gradient = point();
    return point() == m_lastPoint ? m_lastLoss : penalisedLoss(point(), gradient);
}

void WeightFit::refit(Method method)
{
    if (method == Method::Immune)
        searchByImmunity();
    else
        followGradient();
}

void WeightFit::followGradient()
{
    const std::size_t terms = m_weights.size();
    MinimiseOptions options{std::vector(terms, 0.0), std::vector(terms, m_options.maxWeight), m_options.maxSteps,
                            m_options.tolerance};
    options.lower.resize(terms + m_biases.size(), -m_options.maxBias);
    options.upper.resize(terms + m_biases.size(), m_options.maxBias);
    options.onStep = [&](const Minimum& best) {
        report(best.value, std::span(best.point).first(terms));
        return !m_context.shouldWrapUp();
    };
    const Minimum best =
        minimise([this](auto point, auto gradient) { return penalisedLoss(point, gradient); }, point(), options);
    std::copy_n(best.point.begin(), terms, m_weights.begin());
    std::ranges::copy(std::span(best.point).subspan(terms), m_biases.begin());
}

void WeightFit::searchByImmunity()
{
    m_margins.setPrior(logPrior());
    const SearchOptions options{.maxWeight = m_options.maxWeight};
    Random random(m_context.child(m_weights.size()).seed());
    std::vector<std::vector<double>> starts(options.population, m_weights);
    for (std::vector<double>& weights : std::span(starts).subspan(1)) {
        for (double& weight : weights)
            weight += 0.1 * random.normal();
    }
    const AffinityMeter meter(m_margins, Affinity::LogLikelihood, m_penalty);
    const auto watcher = [&](const Generation& generation) {
        const Antibody& best = generation.population.front();
        report(-best.fitness * m_margins.totalWeight(), best.weights);
    };
    const WeightBounds bounds(m_weights.size(), m_options.maxWeight);
    m_weights = makeSearch({meter, bounds, options, m_context})->run(std::move(starts), watcher).weights;
}

WeightFit::Snapshot WeightFit::snapshot()
{
    const double biasCost = biasStiffness * std::inner_product(m_biases.begin(), m_biases.end(), m_biases.begin(), 0.0);
    return {m_weights, m_biases, presentLoss() - m_penalty.cost(m_weights) - biasCost};
}

void WeightFit::shrinkTowards(const Snapshot& earlier, double kept)
{
    for (std::size_t term = 0; term < m_weights.size(); ++term)
        m_weights[term] = std::lerp(term < earlier.weights.size() ? earlier.weights[term] : 0, m_weights[term], kept);
    for (std::size_t c = 0; c < m_biases.size(); ++c)
        m_biases[c] = std::lerp(earlier.biases[c], m_biases[c], kept);
    if (m_options.onStep)
        report(presentLoss(), m_weights);
}

Matrix WeightFit::scores()
{
    m_margins.setPrior(logPrior());
    m_lastPoint.clear();
    std::vector<std::int32_t> storage;
    const PackedWeights packed = m_margins.pack(m_weights, storage);
    for (std::size_t block = 0; block < m_margins.blockCount(); ++block)
        rivalOdds(m_margins.block(block), packed,
                  m_residuals.data() + m_margins.cell(block * MarginTable::blockRows, 0));
    Matrix scores(m_margins.rowCount(), m_biases.size());
    for (std::size_t row = 0; row < scores.rows(); ++row) {
        for (std::size_t rival = 0; rival < m_margins.rivalCount(); ++rival)
            scores(row, m_margins.rivalClass(row, rival)) = std::log(m_residuals[m_margins.cell(row, rival)]);
    }
    return scores;
}

void WeightFit::report(double loss, std::span<const double> weights) const
{
    if (m_options.onStep)
        m_options.onStep((m_entryCost - loss) / m_margins.totalWeight(), weights);
}

Buffer<float> WeightFit::residuals()
{
    presentLoss();
    const std::size_t classes = m_biases.size();
    Buffer<float> residuals(blockCount(m_margins.rowCount(), tileRows) * classes * tileRows, 0.0F);
    for (std::size_t row = 0; row < m_margins.rowCount(); ++row) {
        float* ofRow = &residuals[row / tileRows * classes * tileRows + row % tileRows];
        for (std::size_t rival = 0; rival < m_margins.rivalCount(); ++rival) {
            ofRow[m_margins.rivalClass(row, rival) * tileRows] = -m_residuals[m_margins.cell(row, rival)];
            ofRow[m_margins.label(row) * tileRows] += m_residuals[m_margins.cell(row, rival)];
        }
    }
    return residuals;
}

} // namespace thymus
