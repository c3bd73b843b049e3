#include "core/learners/trees/split_search.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/learners/trees/group_histograms.h"
#include "core/learners/trees/split_kernel.h"
#include "core/math/information.h"
#include "core/math/softmax.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

using BinList = std::span<const std::uint8_t>;

/// What all the columns' searches at one node share.
struct SplitTask {
    std::span<const ClassRun> runs;
    std::vector<float> classTotals;
    std::size_t heaviestRun = 0;
    double weight = 0;
    double bits = 0;
    double leastLabelSide = 0;
    double leastNumberSide = 0;
    /// Whether a threshold or a single label pays for being one of many.
    bool choiceCosts = true;
};

/// Searches eight columns, or one. One lives in each thread, since small nodes cannot afford to allocate or clear.
class GroupSearch {
public:
    /// Replaces each column's place in `splits` if the column has a better split.
    template <std::size_t Lanes>
    void run(const CodedTable& table, std::size_t first, const SplitTask& task, std::span<Split> splits)
    {
        m_task = &task;
        m_first.resize(std::max(m_first.size(), splitRowLength * task.runs.size()));
        m_histograms.count<Lanes>(table, first, task.runs);
        for (m_lane = 0; m_lane < Lanes && first + m_lane < table.columnCount(); ++m_lane) {
            const std::span<std::uint8_t> bins = m_histograms.occupiedBins(m_lane);
            if (bins.size() > 1) {
                m_best = &splits[m_lane];
                m_column = first + m_lane;
                table.coding(m_column).numeric ? searchNumbers(bins) : searchLabels(bins);
            }
        }
        m_histograms.clear<Lanes>(table, first, task.runs);
    }

private:
    /// The margin is above the rounding error of single precision.
    bool beatsBest(double gain) const { return gain > m_best->gain + 2e-6 * m_task->weight; }

    double costOfChoice(std::size_t choices) const
    {
        return m_task->choiceCosts ? std::log2(static_cast<double>(choices)) : 0;
    }

    void gather(BinList bins, bool running)
    {
        for (std::size_t c = 0; c < m_task->runs.size(); ++c) {
            const double* counts = m_histograms.weights(m_lane, c);
            float* first = m_first.data() + c * splitRowLength;
            if (running) {
                double sum = 0;
                for (const std::uint8_t bin : bins)
                    *first++ = static_cast<float>(sum += counts[bin]);
            } else {
                std::ranges::transform(bins, first,
                                       [counts](std::uint8_t bin) { return static_cast<float>(counts[bin]); });
            }
        }
    }

    /// Tries each bin alone against the rest, or, if `running`, each start of the list against its end.
    void trySplits(BinList bins, bool running, double leastSide, double costBits)
    {
        if (!beatsBest(m_task->bits - costBits))
            return;
        gather(bins, running);
        const auto low = static_cast<float>(leastSide * (1 - 1e-6));
        const auto high = static_cast<float>(m_task->weight * (1 + 1e-7) - low);
        const auto [best, bits] = scoreSplits(
            {m_first.data(), m_task->classTotals, bins.size() - (running ? 1 : 0), low, high}, m_firstWeights.data());
        const double gain = m_task->bits - bits - costBits;
        if (!beatsBest(gain))
            return;
        *m_best = {m_column, gain, m_firstWeights[best], {}, {}};
        for (std::size_t index = 0; index < bins.size(); ++index)
            (index == best || (running && index < best) ? m_best->firstBins : m_best->secondBins)[bins[index]] = true;
    }

    void searchNumbers(std::span<std::uint8_t> bins)
    {
        const bool anyMissing = bins.front() == CodedTable::missingBin;
        const std::size_t count = bins.size() - 1;
        const double costBits = costOfChoice(anyMissing ? 2 * count - 1 : count);
        if (anyMissing) {
            std::ranges::rotate(bins, bins.begin() + 1);
            trySplits(bins, true, m_task->leastNumberSide, costBits);
            std::ranges::rotate(bins, bins.end() - 1);
        }
        trySplits(bins, true, m_task->leastNumberSide, costBits);
    }

    void searchLabels(std::span<std::uint8_t> bins)
    {
        const auto labels = static_cast<double>(bins.size());
        trySplits(bins, false, m_task->leastLabelSide, costOfChoice(bins.size() - 1));
        // In order of the heaviest class's share, the best subset for two classes is a start of the list
        // (Breiman and others, 1984). It is one of 2^(labels - 1), and pays for that.
        const double subsetBits = labels - 1;
        if (bins.size() < 4 || !beatsBest(m_task->bits - subsetBits))
            return;
        std::array<float, CodedTable::maxBins> shares; // NOLINT(*-member-init): set before it is read
        for (std::size_t index = 0; index < bins.size(); ++index)
            shares[bins[index]] = m_first[m_task->heaviestRun * splitRowLength + index] / m_firstWeights[index];
        std::ranges::sort(bins, {}, [&](std::uint8_t bin) { return std::pair(shares[bin], bin); });
        trySplits(bins, true, m_task->leastLabelSide, subsetBits);
    }

    const SplitTask* m_task = nullptr;
    GroupHistograms m_histograms;
    std::size_t m_lane = 0;
    std::size_t m_column = 0;
    Split* m_best = nullptr;
    std::vector<float> m_first;
    std::array<float, splitRowLength> m_firstWeights{};
};

SplitTask makeSplitTask(std::span<const ClassRun> runs, const SplitRules& rules, std::size_t classCount)
{
    std::vector<double> totals(runs.size());
    std::ranges::transform(runs, totals.begin(), &ClassRun::weight);
    const double weight = std::accumulate(totals.begin(), totals.end(), 0.0);
    // C4.5 asks more of a threshold at a large node, which keeps it from peeling off a few rows at a time.
    const bool alone = rules.randomColumns == 0;
    const double numberSide = !alone ? 0 : std::min(25.0, 0.1 * weight / static_cast<double>(classCount));
    return {runs,
            {totals.begin(), totals.end()},
            argMax(totals),
            weight,
            weight * entropy(totals),
            rules.leafWeight,
            std::max(rules.leafWeight, numberSide),
            alone};
}

std::optional<Split> chooseSplit(std::span<const Split> splits, double weight, SplitCriterion criterion)
{
    double sum = 0;
    double useful = 0;
    for (const Split& split : splits) {
        sum += split.gain;
        useful += split.gain > 0 ? 1 : 0;
    }
    const Split* best = nullptr;
    double bestMerit = 0;
    for (const Split& split : splits) {
        if (split.gain <= 0 || split.gain * useful < sum * (1 - 1e-6))
            continue;
        const std::array sides{split.firstWeight, weight - split.firstWeight};
        const double merit = criterion == SplitCriterion::Gain ? split.gain : split.gain / entropy(sides);
        if (merit > bestMerit * (1 + 1e-6)) {
            bestMerit = merit;
            best = &split;
        }
    }
    return best != nullptr ? std::optional(*best) : std::nullopt;
}

std::optional<Split> bestOfRandomColumns(const CodedTable& table, const SplitTask& task, std::size_t wanted,
                                         std::uint64_t seed)
{
    // A shuffle that is undone afterwards, so that its cost does not grow with the columns.
    thread_local GroupSearch search;
    thread_local std::vector<std::size_t> order;
    const std::size_t columns = table.columnCount();
    while (order.size() < columns)
        order.push_back(order.size());
    const auto swapDraw = [&](std::size_t draw) {
        std::swap(order[draw], order[draw + deriveSeed(seed, draw) % (columns - draw)]);
    };
    Split best;
    std::size_t drawn = 0;
    for (; drawn < columns && (drawn < wanted || best.gain <= 0); ++drawn) {
        swapDraw(drawn);
        search.run<1>(table, order[drawn], task, {&best, 1});
    }
    while (drawn > 0)
        swapDraw(--drawn);
    return best.gain > 0 ? std::optional(best) : std::nullopt;
}

} // namespace

std::optional<Split> findSplit(const CodedTable& table, std::span<const ClassRun> runs, const SplitRules& rules,
                               std::uint64_t seed, const RunContext& context)
{
    constexpr std::size_t cellsWorthATask = 4096;
    const SplitTask task = makeSplitTask(runs, rules, table.classCount());
    if (rules.randomColumns > 0) {
        context.throwIfStopped();
        return bestOfRandomColumns(table, task, rules.randomColumns, seed);
    }
    std::size_t rows = 1;
    for (const ClassRun& run : runs)
        rows += run.rows.size();

    std::vector<Split> splits(table.columnCount());
    const std::size_t groupsInTask = blockCount(cellsWorthATask, rows * CodedTable::groupWidth);
    parallelBlocks(table.groupCount(), groupsInTask, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        thread_local GroupSearch search;
        constexpr std::size_t width = CodedTable::groupWidth;
        for (std::size_t group = begin; group < end; ++group)
            search.run<width>(table, group * width, task, std::span(splits).subspan(group * width));
    });
    return chooseSplit(splits, task.weight, rules.criterion);
}

} // namespace thymus
