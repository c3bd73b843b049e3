#include "core/relevance/information_weights.h"

#include "core/base/parallel.h"
#include "core/data/row_sample.h"
#include "core/math/information.h"
#include "core/math/ratio.h"

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

double meanOfAll(std::span<const double> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) /
           static_cast<double>(std::max<std::size_t>(1, values.size()));
}

struct SharedInformation {
    double mutual = 0;
    /// H(A) + H(B).
    double entropies = 0;

    double symmetricUncertainty() const { return ratioOrZero(2 * mutual, entropies); }
};

/// Information between any two of some predictors, over the rows where both are known.
class PredictorPairs {
public:
    PredictorPairs(const BinnedColumns& columns, const std::vector<std::size_t>& predictors, const RunContext& context)
        : m_rows(sampleOfRows(columns.rows, rowLimit, context.seed())), m_bins(columns.size()), m_sizes(columns.size())
    {
        parallelFor(predictors.size(), [&](std::size_t item) {
            context.throwIfStopped();
            const std::size_t predictor = predictors[item];
            m_sizes[predictor] = columns.binnings[predictor].binCount();
            m_bins[predictor].resize(m_rows.rowCount());
            columns.binnings[predictor].apply(m_rows.predictor(predictor), m_bins[predictor]);
        });
    }

    /// With how many others each of `count` predictors can be compared in about a second.
    std::size_t affordablePartners(std::size_t count) const
    {
        constexpr std::size_t cellBudget = 500'000'000;
        constexpr std::size_t overheadOfAPair = 200;
        return std::max<std::size_t>(50, cellBudget / (m_rows.rowCount() + overheadOfAPair) / (count + 1));
    }

    SharedInformation between(std::size_t a, std::size_t b) const
    {
        const std::span<const double> weights = m_rows.weights();
        const auto forEachKnown = [&](auto&& add) {
            for (std::size_t row = 0; row < weights.size(); ++row) {
                if (m_bins[a][row] != missingCode && m_bins[b][row] != missingCode)
                    add(m_bins[a][row], m_bins[b][row], weights[row]);
            }
        };
        if (m_sizes[a] * m_sizes[b] <= 8 * weights.size()) {
            Matrix joint(m_sizes[a], m_sizes[b]);
            forEachKnown([&](Code first, Code second, double weight) { joint(first, second) += weight; });
            return fromCounts(rowTotals(joint), columnTotals(joint), joint.cells());
        }
        // Most cells of the table would be empty.
        std::vector<double> firstTotals(m_sizes[a]);
        std::vector<double> secondTotals(m_sizes[b]);
        std::vector<std::pair<std::size_t, double>> cells;
        forEachKnown([&](Code first, Code second, double weight) {
            firstTotals[first] += weight;
            secondTotals[second] += weight;
            cells.emplace_back(first * m_sizes[b] + second, weight);
        });
        std::ranges::sort(cells);
        std::vector<double> joint;
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (index == 0 || cells[index].first != cells[index - 1].first)
                joint.push_back(0);
            joint.back() += cells[index].second;
        }
        return fromCounts(firstTotals, secondTotals, joint);
    }

private:
    static constexpr std::size_t rowLimit = 100'000;

    static SharedInformation fromCounts(std::span<const double> first, std::span<const double> second,
                                        std::span<const double> joint)
    {
        const double entropies = entropy(first) + entropy(second);
        const double mutual = entropies - entropy(joint);
        return {mutual > 1e-12 ? mutual : 0, entropies};
    }

    DataView m_rows;
    std::vector<Buffer<Code>> m_bins;
    std::vector<std::size_t> m_sizes;
};

/// Each predictor's mutual information with all the others, summed. Among very many, a sample stands for them.
std::vector<double> redundancySums(const BinnedColumns& columns, const RunContext& context)
{
    std::vector<std::size_t> varying;
    for (const RowIndex predictor : shuffledRows(columns.size(), context.seed())) {
        if (entropy(rowTotals(columns.counts[predictor])) > 0)
            varying.push_back(predictor);
    }
    const PredictorPairs pairs(columns, varying, context);
    const std::size_t partners = std::min(varying.size(), pairs.affordablePartners(varying.size()));
    Matrix information(varying.size(), partners);
    parallelFor(varying.size(), [&](std::size_t item) {
        for (std::size_t partner = 0; partner < std::min(item, partners); ++partner) {
            context.throwIfStopped();
            information(item, partner) = pairs.between(varying[item], varying[partner]).mutual;
            if (item < partners)
                information(partner, item) = information(item, partner);
        }
    });
    const std::vector<double> totals = rowTotals(information);
    std::vector<double> sums(columns.size());
    for (std::size_t item = 0; item < varying.size(); ++item) {
        const auto met = static_cast<double>(item < partners ? partners - 1 : partners);
        sums[varying[item]] = ratioOrZero(totals[item], met) * static_cast<double>(varying.size() - 1);
    }
    return sums;
}

/// Forward selection on the merit sum SU(j, C) / sqrt(k + 2 sum SU(i, j)), among the predictors that say something
/// about the class.
class CfsSearch {
public:
    CfsSearch(const BinnedColumns& columns, const RunContext& context)
        : m_context(context),
          m_relevance(relevanceOf(columns)),
          m_order(relevantPredictors()),
          m_pairs(columns, m_order, context),
          m_overlap(columns.size())
    {
    }

    bool canAdd() const { return m_chosen < std::min(m_order.size(), m_pairs.affordablePartners(m_order.size())); }

    /// Returns the merit of the larger set.
    double addBest()
    {
        const std::span<std::size_t> rest = std::span(m_order).subspan(m_chosen++);
        const auto best = std::ranges::max_element(rest, {}, std::bind_front(&CfsSearch::meritWith, this));
        const std::size_t chosen = *best;
        const double merit = meritWith(chosen);
        std::rotate(rest.begin(), best, best + 1);
        m_relevanceSum += m_relevance[chosen];
        m_spread += 1 + 2 * m_overlap[chosen];
        parallelFor(rest.size() - 1,
                    [&](std::size_t item) { m_overlap[rest[item + 1]] += overlapOf(chosen, rest[item + 1]); });
        return merit;
    }

    /// The chosen ones in their turn, and then the rest by the merit that each would give.
    std::vector<std::size_t> order() const
    {
        std::vector<std::size_t> order = m_order;
        std::ranges::stable_sort(std::span(order).subspan(m_chosen), std::greater(),
                                 std::bind_front(&CfsSearch::meritWith, this));
        return order;
    }

    /// Hall's last pass: a predictor joins if it shares more with the class than with any member.
    void addLocallyPredictive(std::vector<std::size_t>& subset) const
    {
        for (const std::size_t next : byFallingScore(m_relevance)) {
            const auto covers = [&](std::size_t member) {
                return member == next || overlapOf(member, next) > m_relevance[next];
            };
            if (m_relevance[next] > 0 && subset.size() < m_pairs.affordablePartners(m_order.size()) &&
                std::ranges::none_of(subset, covers))
                subset.push_back(next);
        }
    }

private:
    static std::vector<double> relevanceOf(const BinnedColumns& columns)
    {
        const double classEntropy = entropy(columns.rows.classWeights());
        std::vector<double> relevance = informationWeights(columns);
        for (std::size_t predictor = 0; predictor < columns.size(); ++predictor) {
            const double entropies = entropy(rowTotals(columns.counts[predictor])) + classEntropy;
            relevance[predictor] = SharedInformation{relevance[predictor], entropies}.symmetricUncertainty();
        }
        return relevance;
    }

    std::vector<std::size_t> relevantPredictors() const
    {
        std::vector<std::size_t> predictors;
        for (std::size_t predictor = 0; predictor < m_relevance.size(); ++predictor) {
            if (m_relevance[predictor] > 0)
                predictors.push_back(predictor);
        }
        return predictors;
    }

    double meritWith(std::size_t next) const
    {
        return (m_relevanceSum + m_relevance[next]) / std::sqrt(m_spread + 1 + 2 * m_overlap[next]);
    }

    double overlapOf(std::size_t one, std::size_t other) const
    {
        m_context.throwIfStopped();
        return m_pairs.between(one, other).symmetricUncertainty();
    }

    const RunContext& m_context;
    std::vector<double> m_relevance;
    std::vector<std::size_t> m_order;
    PredictorPairs m_pairs;
    /// For each predictor, its symmetric uncertainty with the chosen ones, summed.
    std::vector<double> m_overlap;
    std::size_t m_chosen = 0;
    double m_relevanceSum = 0;
    double m_spread = 0;
};

} // namespace

BinnedColumns::BinnedColumns(DataView training, std::vector<Binning> columnBinnings, const RunContext& context)
    : rows(std::move(training)), binnings(std::move(columnBinnings)), counts(binnings.size())
{
    parallelFor(size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        counts[predictor] = binnings[predictor].countByClass(rows, predictor);
    });
}

std::vector<double> informationWeights(const BinnedColumns& columns)
{
    const double total = std::accumulate(columns.rows.weights().begin(), columns.rows.weights().end(), 0.0);
    std::vector<double> weights;
    for (const Matrix& counts : columns.counts) {
        const double known = std::accumulate(counts.cells().begin(), counts.cells().end(), 0.0);
        weights.push_back(mutualInformation(counts) * ratioOrZero(known, total));
    }
    return weights;
}

std::vector<double> gainRatioWeights(const BinnedColumns& columns)
{
    std::vector<double> weights = informationWeights(columns);
    for (std::size_t predictor = 0; predictor < weights.size(); ++predictor)
        weights[predictor] = ratioOrZero(weights[predictor], entropy(rowTotals(columns.counts[predictor])));
    return weights;
}

std::vector<double> cfsWeights(const BinnedColumns& columns, const RunContext& context)
{
    CfsSearch search(columns, context);
    while (search.canAdd())
        search.addBest();
    const std::vector<std::size_t> order = search.order();
    std::vector<double> weights(columns.size(), 1 / std::sqrt(static_cast<double>(columns.size())));
    for (std::size_t rank = 0; rank < order.size(); ++rank)
        weights[order[rank]] = 1 / std::sqrt(static_cast<double>(rank + 1));
    return weights;
}

std::vector<std::size_t> cfsSubset(const BinnedColumns& columns, const RunContext& context)
{
    constexpr std::size_t patience = 5;
    CfsSearch search(columns, context);
    std::size_t bestSize = 0;
    double bestMerit = 0;
    for (std::size_t size = 1; search.canAdd() && size <= bestSize + patience; ++size) {
        if (const double merit = search.addBest(); merit > bestMerit + 1e-9) {
            bestMerit = merit;
            bestSize = size;
        }
    }
    std::vector<std::size_t> subset = search.order();
    subset.resize(bestSize);
    search.addLocallyPredictive(subset);
    return subset;
}

std::vector<std::size_t> byFallingScore(std::span<const double> scores)
{
    std::vector<std::size_t> order(scores.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, std::greater(), [scores](std::size_t place) { return scores[place]; });
    return order;
}

std::vector<double> correlationFilterWeights(const BinnedColumns& columns, const RunContext& context)
{
    const std::vector<double> relevance = informationWeights(columns);
    const std::vector<double> redundancy = redundancySums(columns, context);
    const double meanRelevance = meanOfAll(relevance);
    const double meanRedundancy = meanOfAll(redundancy);
    std::vector<double> weights(columns.size());
    for (std::size_t predictor = 0; predictor < weights.size(); ++predictor) {
        const double excess =
            ratioOrZero(redundancy[predictor], meanRedundancy) - ratioOrZero(relevance[predictor], meanRelevance);
        weights[predictor] = 1 / (1 + std::exp(excess));
    }
    return weights;
}

} // namespace thymus
