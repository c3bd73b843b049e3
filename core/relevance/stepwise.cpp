#include "core/relevance/stepwise.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/math/information.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace thymus {
namespace {

/// A search costs the square of its candidates, so only those with the most information take part.
constexpr std::size_t stepwiseCandidates = 200;
constexpr std::size_t stepwiseRows = 10'000;
/// A predictor must be worth this share of the class's entropy.
constexpr double stepwiseLeastGain = 0.002;

/// One predictor's P(bin | class) = (n(bin, class) + a) / (n(class) + a bins), for the scored rows.
struct StepwiseEvidence {
    std::size_t predictor = 0;
    Buffer<Code> bins = {};
    /// By bin and class; and their reciprocals, which take the predictor out again.
    Matrix likelihoods = {};
    Matrix reciprocals = {};
    /// For each row, the likelihood under its own class with the row left out of the counts.
    std::vector<double> own = {};
};

/// Naive Bayes on a changing set of predictors, scored with each row left out.
class StepwiseBayes {
public:
    StepwiseBayes(const BinnedColumns& columns, const RunContext& context)
        : m_context(context),
          m_rows(sampleOfRows(columns.rows, stepwiseRows, context.seed())),
          m_scores(m_rows.rowCount(), m_rows.classCount()),
          m_chances(m_scores)
    {
        const std::vector<double> classes = columns.rows.classWeights();
        const std::span<const double> weights = m_rows.weights();
        m_totalWeight = std::accumulate(weights.begin(), weights.end(), 0.0);
        m_smoothing = m_totalWeight / static_cast<double>(weights.size());
        m_leastGain = stepwiseLeastGain * entropy(classes) * std::numbers::ln2;
        for (std::size_t row = 0; row < m_scores.rows(); ++row) {
            for (std::size_t label = 0; label < classes.size(); ++label)
                m_scores(row, label) = std::log(classes[label] + m_smoothing);
        }
        normalise();

        const std::vector<double> information = informationWeights(columns);
        for (const std::size_t predictor : byFallingScore(information)) {
            if (information[predictor] > 0 && m_evidence.size() < stepwiseCandidates)
                m_evidence.push_back({predictor});
        }
        parallelFor(m_evidence.size(), [&](std::size_t item) { fill(m_evidence[item], columns); });
    }

    std::vector<const StepwiseEvidence*> candidates() const
    {
        std::vector<const StepwiseEvidence*> all(m_evidence.size());
        std::ranges::transform(m_evidence, all.begin(), [](const StepwiseEvidence& one) { return &one; });
        return all;
    }

    double leastGain() const { return m_leastGain; }

    /// By how much the mean log loss falls if each of these is added, or else taken out.
    std::vector<double> gains(const std::vector<const StepwiseEvidence*>& tried, bool adding) const
    {
        std::vector<double> found(tried.size());
        parallelFor(tried.size(), [&](std::size_t item) {
            m_context.throwIfStopped();
            found[item] = gain(*tried[item], adding);
        });
        return found;
    }

    void change(const StepwiseEvidence& evidence, bool adding)
    {
        m_context.throwIfStopped();
        Matrix logs = evidence.likelihoods;
        std::ranges::transform(logs.cells(), logs.cells().begin(), [](double chance) { return std::log(chance); });
        for (std::size_t row = 0; row < m_scores.rows(); ++row) {
            const Code bin = evidence.bins[row];
            for (Code label = 0; bin != missingCode && label < static_cast<Code>(logs.columns()); ++label) {
                const double term = label == m_rows.labels()[row] ? std::log(evidence.own[row]) : logs(bin, label);
                m_scores(row, label) += adding ? term : -term;
            }
        }
        normalise();
    }

private:
    void fill(StepwiseEvidence& evidence, const BinnedColumns& columns) const
    {
        const Matrix& counts = columns.counts[evidence.predictor];
        std::vector<double> totals = columnTotals(counts);
        for (double& total : totals)
            total += m_smoothing * static_cast<double>(counts.rows());
        evidence.likelihoods = evidence.reciprocals = counts;
        for (std::size_t bin = 0; bin < counts.rows(); ++bin) {
            for (std::size_t label = 0; label < totals.size(); ++label) {
                evidence.likelihoods(bin, label) = (counts(bin, label) + m_smoothing) / totals[label];
                evidence.reciprocals(bin, label) = 1 / evidence.likelihoods(bin, label);
            }
        }
        evidence.bins.resize(m_rows.rowCount());
        evidence.own.resize(m_rows.rowCount());
        columns.binnings[evidence.predictor].apply(m_rows.predictor(evidence.predictor), evidence.bins);
        for (std::size_t row = 0; row < m_rows.rowCount(); ++row) {
            const Code label = m_rows.labels()[row];
            const double weight = m_rows.weights()[row];
            if (const Code bin = evidence.bins[row]; bin != missingCode)
                evidence.own[row] = (counts(bin, label) - weight + m_smoothing) / (totals[label] - weight);
        }
    }

    // With factors f(c), a row's log P(y) grows by log(f(y) / sum P(c) f(c)).
    double gain(const StepwiseEvidence& evidence, bool adding) const
    {
        const Matrix& factors = adding ? evidence.likelihoods : evidence.reciprocals;
        const std::span<const Code> labels = m_rows.labels();
        const std::span<const double> weights = m_rows.weights();
        double sum = 0;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            const Code bin = evidence.bins[row];
            if (bin == missingCode)
                continue;
            const double own = adding ? evidence.own[row] : 1 / evidence.own[row];
            const std::span<const double> chances = m_chances.row(row);
            const double total = std::inner_product(chances.begin(), chances.end(), factors.row(bin).begin(), 0.0) +
                                 chances[labels[row]] * (own - factors(bin, labels[row]));
            sum += weights[row] * std::log(own / total);
        }
        return sum / m_totalWeight;
    }

    void normalise()
    {
        m_chances = m_scores;
        for (std::size_t row = 0; row < m_chances.rows(); ++row)
            softmax(m_chances.row(row));
    }

    const RunContext& m_context;
    DataView m_rows;
    Matrix m_scores;
    Matrix m_chances;
    std::vector<StepwiseEvidence> m_evidence;
    double m_totalWeight = 0;
    /// The weight of an average row, so that the scale of the weights does not matter.
    double m_smoothing = 1;
    double m_leastGain = 0;
};

} // namespace

std::vector<std::size_t> forwardSelection(const BinnedColumns& columns, std::size_t limit, const RunContext& context)
{
    StepwiseBayes model(columns, context);
    std::vector<const StepwiseEvidence*> rest = model.candidates();
    std::vector<std::size_t> chosen;
    while (!rest.empty() && chosen.size() < limit) {
        const std::vector<double> gains = model.gains(rest, true);
        const std::size_t best = argMax(gains);
        if (gains[best] < model.leastGain())
            break;
        model.change(*rest[best], true);
        chosen.push_back(rest[best]->predictor);
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(best));
    }
    return chosen;
}

std::vector<std::size_t> backwardElimination(const BinnedColumns& columns, std::size_t limit, const RunContext& context)
{
    StepwiseBayes model(columns, context);
    std::vector<const StepwiseEvidence*> kept = model.candidates();
    for (const StepwiseEvidence* evidence : kept)
        model.change(*evidence, true);
    std::vector<double> gains = model.gains(kept, false);
    while (!kept.empty()) {
        const std::size_t best = argMax(gains);
        if (gains[best] <= -model.leastGain() && kept.size() <= limit)
            break;
        model.change(*kept[best], false);
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(best));
        gains = model.gains(kept, false);
    }
    std::ranges::transform(gains, gains.begin(), std::negate());
    std::vector<std::size_t> chosen = byFallingScore(gains);
    for (std::size_t& place : chosen)
        place = kept[place]->predictor;
    return chosen;
}

} // namespace thymus
