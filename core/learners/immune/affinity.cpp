#include "core/learners/immune/affinity.h"

#include "core/base/parallel.h"
#include "core/learners/immune/odds_histograms.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// The fewest blocks of rows that say anything about the others.
constexpr std::size_t firstLap = 12;

} // namespace

void WeightPenalty::add(std::size_t count, double centre, double stiff)
{
    centres.insert(centres.end(), count, centre);
    stiffness.insert(stiffness.end(), count, stiff);
}

double WeightPenalty::cost(std::span<const double> weights) const
{
    double sum = 0;
    for (std::size_t term = 0; term < centres.size(); ++term)
        sum += stiffness[term] * (weights[term] - centres[term]) * (weights[term] - centres[term]);
    return sum;
}

/// min(1, sqrt(40 / (predictors + 1)))
double crowdingFactor(std::size_t predictors)
{
    return std::min(1.0, std::sqrt(40 / static_cast<double>(predictors + 1)));
}

double AffinityMeter::readable(double fitness) const
{
    return m_affinity == Affinity::LogLikelihood ? std::exp(fitness) : fitness;
}

void AffinityMeter::measure(std::span<Antibody> antibodies, std::span<const Antibody> parents,
                            const RunContext& context) const
{
    const double rows = std::max(m_antigens.totalWeight(), 1e-300);
    if (m_affinity == Affinity::Auc) {
        // A team shares each block of rows while it is in the cache.
        constexpr std::size_t teamSize = 5;
        parallelBlocks(antibodies.size(), teamSize, [&](std::size_t begin, std::size_t end) {
            measureAreas(antibodies.subspan(begin, end - begin), context);
        });
        for (Antibody& antibody : antibodies)
            antibody.fitness -= m_penalty.cost(antibody.weights) / rows;
        return;
    }

    const std::size_t blocks = m_antigens.blockCount();
    std::vector<Antibody*> runners;
    for (Antibody& antibody : antibodies) {
        antibody.fitness = -std::numeric_limits<double>::infinity();
        antibody.blockScores.resize(blocks);
        runners.push_back(&antibody);
    }
    for (std::size_t done = 0; done < blocks && !runners.empty();) {
        const std::size_t lapEnd = std::max(firstLap, 2 * done);
        const std::size_t end = parents.empty() || lapEnd + lapEnd / 2 > blocks ? blocks : lapEnd;
        scoreBlocks(runners, done, end, context);
        done = end;
        std::erase_if(runners, [&](const Antibody* runner) {
            return done < blocks && isBeaten(*runner, parents[runner - antibodies.data()], done);
        });
    }
    for (Antibody* runner : runners)
        sumBlocks(*runner);
}

void AffinityMeter::sumBlocks(Antibody& antibody) const
{
    const double sum = std::accumulate(antibody.blockScores.begin(), antibody.blockScores.end(), 0.0);
    antibody.fitness = (sum - m_penalty.cost(antibody.weights)) / std::max(m_antigens.totalWeight(), 1e-300);
}

std::size_t AffinityMeter::sampleBlocks() const
{
    return std::max(firstLap, m_antigens.blockCount() / 16);
}

double AffinityMeter::sampleScale() const
{
    return static_cast<double>(m_antigens.rowCount()) / static_cast<double>(sampleBlocks() * MarginTable::blockRows);
}

bool AffinityMeter::canEstimate() const
{
    return m_affinity == Affinity::LogLikelihood && m_antigens.blockCount() > 4 * firstLap &&
           m_antigens.totalWeight() > 0;
}

std::vector<double> AffinityMeter::missedSlope(std::span<const double> weights, const RunContext& context) const
{
    const Matrix losses = lossesByBlock(m_antigens, weights, context);
    std::vector<double> slope(weights.size());
    for (std::size_t block = 0; block < losses.rows(); ++block) {
        const double factor = block < sampleBlocks() ? sampleScale() - 1 : -1;
        for (std::size_t term = 0; term < slope.size(); ++term)
            slope[term] += factor * losses(block, term);
    }
    return slope;
}

/// With S the sample's log likelihood: L(w) = L(best) + scale × (S(w) - S(best)) + slope · (w - best).
void AffinityMeter::estimate(std::span<Antibody> antibodies, const Antibody& best, std::span<const double> slope,
                             const RunContext& context) const
{
    std::vector<Antibody*> runners;
    runners.reserve(antibodies.size());
    for (Antibody& antibody : antibodies) {
        antibody.blockScores.resize(m_antigens.blockCount());
        runners.push_back(&antibody);
    }
    scoreBlocks(runners, 0, sampleBlocks(), context);
    const double bestCost = m_penalty.cost(best.weights);
    for (Antibody& antibody : antibodies) {
        double gain = 0;
        for (std::size_t block = 0; block < sampleBlocks(); ++block)
            gain += antibody.blockScores[block] - best.blockScores[block];
        gain = gain * sampleScale() + (bestCost - m_penalty.cost(antibody.weights));
        for (std::size_t term = 0; term < slope.size(); ++term)
            gain += slope[term] * (antibody.weights[term] - best.weights[term]);
        antibody.fitness = best.fitness + gain / m_antigens.totalWeight();
    }
}

void AffinityMeter::confirm(std::span<Antibody> antibodies, double level, const RunContext& context) const
{
    std::vector<Antibody*> runners;
    for (Antibody& antibody : antibodies) {
        if (antibody.fitness > level)
            runners.push_back(&antibody);
    }
    scoreBlocks(runners, sampleBlocks(), m_antigens.blockCount(), context);
    for (Antibody* runner : runners)
        sumBlocks(*runner);
}

void AffinityMeter::scoreBlocks(std::span<Antibody* const> runners, std::size_t begin, std::size_t end,
                                const RunContext& context) const
{
    std::vector<std::vector<std::int32_t>> storage(runners.size());
    std::vector<PackedWeights> packed;
    packed.reserve(runners.size());
    for (std::size_t index = 0; index < runners.size(); ++index)
        packed.push_back(m_antigens.pack(runners[index]->weights, storage[index]));
    const auto score = m_affinity == Affinity::Accuracy ? countCorrect : sumLogLikelihoods;
    // A few rows of very many terms are still worth sharing out, by antibody.
    const std::size_t teamSize = m_antigens.termCount() * m_antigens.rivalCount() > 2000 ? 10 : 100;
    const std::size_t teams = blockCount(runners.size(), teamSize);
    parallelFor((end - begin) * teams, [&](std::size_t item) {
        context.throwIfStopped();
        const std::size_t block = begin + item / teams;
        const std::size_t first = item % teams * teamSize;
        std::vector<float> totals(std::min(teamSize, runners.size() - first));
        score(m_antigens.block(block), std::span(packed).subspan(first, totals.size()), totals.data());
        for (std::size_t index = 0; index < totals.size(); ++index)
            runners[first + index]->blockScores[block] = totals[index];
    });
}

/// With g the mutant's gain in each of n blocks out of N: mean(g) + the penalty saved per block
/// + 2 sqrt(var(g) / n × (1 - n / N)) < 0.
bool AffinityMeter::isBeaten(const Antibody& mutant, const Antibody& parent, std::size_t blocks) const
{
    double sum = 0;
    double squares = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
        const double gain = mutant.blockScores[block] - parent.blockScores[block];
        sum += gain;
        squares += gain * gain;
    }
    const auto seen = static_cast<double>(blocks);
    const auto all = static_cast<double>(m_antigens.blockCount());
    const double variance = std::max(0.0, squares - sum * sum / seen) / (seen - 1);
    const double saving = (m_penalty.cost(parent.weights) - m_penalty.cost(mutant.weights)) / all;
    return sum < 0 && sum / seen + saving + 2 * std::sqrt(variance / seen * (1 - seen / all)) < 0;
}

void AffinityMeter::measureAreas(std::span<Antibody> team, const RunContext& context) const
{
    std::vector<std::vector<std::int32_t>> storage(team.size());
    std::vector<PackedWeights> packed(team.size());
    for (std::size_t member = 0; member < team.size(); ++member)
        packed[member] = m_antigens.pack(team[member].weights, storage[member]);
    std::vector histograms(team.size(), OddsHistograms(m_antigens.rivalCount()));
    Buffer<float> odds(MarginTable::blockRows * m_antigens.rivalCount());
    for (std::size_t block = 0; block < m_antigens.blockCount(); ++block) {
        context.throwIfStopped();
        const MarginTiles tiles = m_antigens.block(block);
        for (std::size_t member = 0; member < team.size(); ++member) {
            rivalOdds(tiles, packed[member], odds.data());
            histograms[member].add(tiles, m_antigens.labelsOfBlock(block), odds.data());
        }
    }
    for (std::size_t member = 0; member < team.size(); ++member)
        team[member].fitness = histograms[member].area();
}

} // namespace thymus
