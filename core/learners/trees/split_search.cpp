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

constexpr std::size_t roughSplitCount = 16;

/// What all the columns' searches at one node share.
struct SplitTask {
    std::span<const ClassRun> runs;
    WeightUnit unit;
    /// In that unit, as are the least sides.
    std::vector<std::int32_t> classTotals = {};
    std::int32_t leastLabelSide = 0;
    std::int32_t leastNumberSide = 0;
    std::size_t heaviestRun = 0;
    double weight = 0;
    double bits = 0;
    /// Whether a threshold or a single label pays for being one of many.
    bool choiceCosts = true;
    bool ranksRoughly = false;
};

/// Searches eight columns, or one. One lives in each thread, since small nodes cannot afford to allocate or clear.
class GroupSearch {
public:
    /// Replaces each column's place in `splits` if the column has a better split. Only a column that is searched alone
    /// gets the bins of its two sides, which take as long to write down as to find.
    template <std::size_t Lanes>
    void run(const CodedTable& table, std::size_t first, const SplitTask& task, std::span<Split> splits)
    {
        m_task = &task;
        m_namesBins = Lanes == 1;
        m_quads = blockCount(task.runs.size(), 4);
        m_running.resize(std::max(m_running.size(), splitRowLength * m_quads));
        m_arranged.resize(m_running.size());
        m_histograms.count<Lanes>(table, first, task.runs, task.unit);
        for (std::size_t lane = 0; lane < Lanes && first + lane < table.columnCount(); ++lane) {
            m_bins = m_histograms.take(lane, &m_running[1]);
            if (m_bins.size() > 1) {
                m_best = &splits[lane];
                m_column = first + lane;
                table.coding(m_column).numeric ? searchNumbers() : searchLabels();
            }
        }
    }

private:
    /// Places in `m_bins`.
    using Order = std::span<const std::uint8_t>;

    static constexpr std::array<std::uint8_t, CodedTable::maxBins> risingPlaces = [] {
        std::array<std::uint8_t, CodedTable::maxBins> places{};
        std::iota(places.begin(), places.end(), 0);
        return places;
    }();

    Order rising() const { return std::span(risingPlaces).first(m_bins.size()); }

    /// The margin is above the rounding error of single precision.
    bool beatsBest(double gain) const { return gain > m_best->gain + 2e-6 * m_task->weight; }

    double costOfChoice(std::size_t choices) const
    {
        return m_task->choiceCosts ? m_xLog2x(static_cast<double>(choices)) / static_cast<double>(choices) : 0;
    }

    /// The weights of each bin in this order, or their running sums.
    const ClassQuad* arranged(Order order, bool running)
    {
        for (std::size_t start = 0; start < m_quads * splitRowLength; start += splitRowLength) {
            const ClassQuad* below = &m_running[start];
            ClassQuad* next = &m_arranged[start];
            ClassQuad sum{};
            for (const std::size_t place : order) {
                for (std::size_t c = 0; c < sum.size(); ++c)
                    sum[c] = (running ? sum[c] : 0) + (below[place + 1][c] - below[place][c]);
                *next++ = sum;
            }
        }
        return m_arranged.data();
    }

    /// `roughSplitCount` of so many splits. They may be `m_arranged` already.
    const ClassQuad* evenlySpaced(const ClassQuad* sides, std::size_t count)
    {
        for (std::size_t start = 0; start < m_quads * splitRowLength; start += splitRowLength) {
            for (std::size_t step = 0; step < roughSplitCount; ++step)
                m_arranged[start + step] = sides[start + (2 * step + 1) * count / (2 * roughSplitCount)];
        }
        return m_arranged.data();
    }

    double firstSideUnits(const ClassQuad* sides, std::size_t split) const
    {
        std::int32_t sum = 0;
        for (std::size_t quad = 0; quad < m_quads; ++quad)
            sum = std::accumulate(sides[quad * splitRowLength + split].begin(),
                                  sides[quad * splitRowLength + split].end(), sum);
        return sum;
    }

    /// Tries each bin alone against the rest, or, if `running`, each start of the order against its end.
    void trySplits(const ClassQuad* sides, Order order, bool running, std::int32_t leastSide, double costBits)
    {
        if (!beatsBest(m_task->bits - costBits))
            return;
        std::size_t count = order.size() - (running ? 1 : 0);
        if (running && !m_namesBins && m_task->ranksRoughly && count > roughSplitCount)
            sides = evenlySpaced(sides, std::exchange(count, roughSplitCount));
        const auto [best, bits] = scoreSplits({sides, m_task->classTotals, count, leastSide});
        const double gain = m_task->bits - bits / m_task->unit.perWeight() - costBits;
        if (!beatsBest(gain))
            return;
        *m_best = {m_column, gain, firstSideUnits(sides, best) / m_task->unit.perWeight(), {}, {}};
        for (std::size_t index = 0; index < order.size() && m_namesBins; ++index) {
            const bool first = index == best || (running && index < best);
            (first ? m_best->firstBins : m_best->secondBins)[m_bins[order[index]]] = true;
        }
    }

    void searchNumbers()
    {
        const bool anyMissing = m_bins.front() == CodedTable::missingBin;
        const std::size_t count = m_bins.size() - 1;
        const double costBits = costOfChoice(anyMissing ? 2 * count - 1 : count);
        if (anyMissing) {
            const std::span missingLast(m_order.data(), m_bins.size());
            std::ranges::rotate_copy(rising(), rising().begin() + 1, missingLast.begin());
            trySplits(arranged(missingLast, true), missingLast, true, m_task->leastNumberSide, costBits);
        }
        trySplits(&m_running[1], rising(), true, m_task->leastNumberSide, costBits);
    }

    void searchLabels()
    {
        const ClassQuad* alone = arranged(rising(), false);
        trySplits(alone, rising(), false, m_task->leastLabelSide, costOfChoice(m_bins.size() - 1));
        // In order of the heaviest class's share, the best subset for two classes is a start of the list
        // (Breiman and others, 1984). It is one of 2^(labels - 1), and pays for that.
        const auto subsetBits = static_cast<double>(m_bins.size() - 1);
        if (m_bins.size() < 4 || !beatsBest(m_task->bits - subsetBits))
            return;
        std::array<float, CodedTable::maxBins> shares; // NOLINT(*-member-init): set before it is read
        const ClassQuad* heaviest = alone + m_task->heaviestRun / 4 * splitRowLength;
        for (const std::size_t place : rising())
            shares[place] = static_cast<float>(heaviest[place][m_task->heaviestRun % 4] / firstSideUnits(alone, place));
        const std::span byShare(m_order.data(), m_bins.size());
        std::ranges::copy(rising(), byShare.begin());
        std::ranges::sort(byShare, {}, [&](std::uint8_t place) { return std::pair(shares[place], place); });
        trySplits(arranged(byShare, true), byShare, true, m_task->leastLabelSide, subsetBits);
    }

    XLog2x m_xLog2x;
    const SplitTask* m_task = nullptr;
    bool m_namesBins = false;
    std::size_t m_quads = 0;
    GroupHistograms m_histograms;
    std::size_t m_column = 0;
    Split* m_best = nullptr;
    /// Those of the column that hold rows.
    std::span<const std::int32_t> m_bins;
    /// A row for each four classes: zeros, and then the running sums over those bins.
    std::vector<ClassQuad> m_running;
    std::vector<ClassQuad> m_arranged;
    std::array<std::uint8_t, CodedTable::maxBins> m_order{};
};

GroupSearch& groupSearchOfThread()
{
    thread_local GroupSearch search;
    return search;
}

SplitTask makeSplitTask(std::span<const ClassRun> runs, const SplitRules& rules, std::size_t classCount)
{
    std::vector<double> totals(runs.size());
    std::ranges::transform(runs, totals.begin(), &ClassRun::weight);
    SplitTask task{runs, WeightUnit(std::accumulate(totals.begin(), totals.end(), 0.0)),
                   std::vector<std::int32_t>(runs.size())};
    task.heaviestRun = argMax(totals);
    // The node's entropy comes from the same rounded weights as those of its sides.
    for (std::size_t run = 0; run < runs.size(); ++run) {
        std::int32_t units = 0;
        for (const WeightedPlace& row : runs[run].rows)
            units += task.unit.unitsOf(row.weight);
        task.classTotals[run] = units;
        task.weight += totals[run] = units / task.unit.perWeight();
    }
    task.bits = task.weight * entropy(totals);
    // With more rows, counting them takes longer than scoring every split.
    task.ranksRoughly = rules.ranksRoughly && rowCountOf(runs) < 2048;
    task.choiceCosts = rules.randomColumns == 0;
    // C4.5 asks more of a threshold at a large node, which keeps it from peeling off a few rows at a time.
    const double numberSide =
        task.choiceCosts ? std::min(25.0, 0.1 * task.weight / static_cast<double>(classCount)) : 0;
    const auto unitsAtLeast = [&](double side) {
        return static_cast<std::int32_t>(std::min(side, task.weight) * (1 - 1e-6) * task.unit.perWeight());
    };
    task.leastLabelSide = unitsAtLeast(rules.leafWeight);
    task.leastNumberSide = unitsAtLeast(std::max(rules.leafWeight, numberSide));
    return task;
}

const Split* chooseSplit(std::span<const Split> splits, double weight, SplitCriterion criterion)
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
    return best;
}

std::optional<Split> bestOfRandomColumns(const CodedTable& table, const SplitTask& task, std::size_t wanted,
                                         std::uint64_t seed)
{
    // A shuffle that is undone afterwards, so that its cost does not grow with the columns.
    GroupSearch& search = groupSearchOfThread();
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
    constexpr std::size_t cellsWorthATask = 32768;
    const SplitTask task = makeSplitTask(runs, rules, table.classCount());
    if (rules.randomColumns > 0) {
        context.throwIfStopped();
        return bestOfRandomColumns(table, task, rules.randomColumns, seed);
    }
    std::vector<Split> splits(table.columnCount());
    const std::size_t groupsInTask = blockCount(cellsWorthATask, (1 + rowCountOf(runs)) * CodedTable::groupWidth);
    parallelBlocks(table.groupCount(), groupsInTask, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        GroupSearch& search = groupSearchOfThread();
        constexpr std::size_t width = CodedTable::groupWidth;
        for (std::size_t group = begin; group < end; ++group)
            search.run<width>(table, group * width, task, std::span(splits).subspan(group * width));
    });
    const Split* chosen = chooseSplit(splits, task.weight, rules.criterion);
    if (chosen == nullptr)
        return std::nullopt;
    Split withBins;
    groupSearchOfThread().run<1>(table, chosen->column, task, {&withBins, 1});
    return withBins;
}

} // namespace thymus
