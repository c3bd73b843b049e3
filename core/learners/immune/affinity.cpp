#include "core/learners/immune/affinity.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace thymus {
namespace {

/// Each class's odds against the rest, counted in 16 steps to a doubling, so that AUC needs no sorting.
class OddsHistograms {
public:
    explicit OddsHistograms(std::size_t classes) : m_weights(classes * levels * 2) {}

    void add(std::size_t c, bool isOwn, float share, float rest, float weight)
    {
        // A positive float's leading bits rise as its logarithm does.
        const auto bits = std::bit_cast<std::int32_t>(share / std::max(rest, 1e-9F * share)) >> 19;
        const int level = std::clamp(bits - (127 << 4) + levels / 2, 0, levels - 1);
        m_weights[(c * levels + level) * 2 + (isOwn ? 1 : 0)] += weight;
    }

    /// Weighted by class size; ties count half.
    double area() const
    {
        double weightedAreas = 0;
        double total = 0;
        for (std::size_t first = 0; first < m_weights.size(); first += std::size_t{2} * levels) {
            double others = 0;
            double own = 0;
            double wins = 0;
            for (std::size_t cell = first; cell < first + std::size_t{2} * levels; cell += 2) {
                wins += m_weights[cell + 1] * (others + m_weights[cell] / 2);
                others += m_weights[cell];
                own += m_weights[cell + 1];
            }
            weightedAreas += others > 0 ? wins / others : own / 2;
            total += own;
        }
        return total > 0 ? weightedAreas / total : 0.5;
    }

private:
    static constexpr int levels = 1024;
    std::vector<float> m_weights;
};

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
        parallelFor(antibodies.size(), [&](std::size_t index) {
            Antibody& antibody = antibodies[index];
            antibody.fitness = areaUnderCurves(antibody, context) - m_penalty.cost(antibody.weights) / rows;
        });
        return;
    }

    constexpr std::size_t firstLap = 12;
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
    for (Antibody* runner : runners) {
        const double sum = std::accumulate(runner->blockScores.begin(), runner->blockScores.end(), 0.0);
        runner->fitness = (sum - m_penalty.cost(runner->weights)) / rows;
    }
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
    return sum < 0 && sum / seen + saving + 3 * std::sqrt(variance / seen * (1 - seen / all)) < 0;
}

double AffinityMeter::areaUnderCurves(const Antibody& antibody, const RunContext& context) const
{
    const std::size_t rivals = m_antigens.rivalCount();
    std::vector<std::int32_t> storage;
    const PackedWeights weights = m_antigens.pack(antibody.weights, storage);
    OddsHistograms histograms(rivals + 1);
    Buffer<float> odds(MarginTable::blockRows * rivals);
    for (std::size_t block = 0; block < m_antigens.blockCount(); ++block) {
        context.throwIfStopped();
        const MarginTiles tiles = m_antigens.block(block);
        rivalOdds(tiles, weights, odds.data());
        for (std::size_t within = 0; within < tiles.tiles * tileRows; ++within) {
            const std::size_t row = block * MarginTable::blockRows + within;
            double against = 0;
            for (std::size_t rival = 0; rival < rivals; ++rival)
                against += odds[m_antigens.cell(within, rival)];
            histograms.add(m_antigens.label(row), true, 1, static_cast<float>(against), tiles.rowWeights[within]);
            for (std::size_t rival = 0; rival < rivals; ++rival) {
                const float share = odds[m_antigens.cell(within, rival)];
                histograms.add(m_antigens.rivalClass(row, rival), false, share, static_cast<float>(against - share + 1),
                               tiles.rowWeights[within]);
            }
        }
    }
    return histograms.area();
}

} // namespace thymus
