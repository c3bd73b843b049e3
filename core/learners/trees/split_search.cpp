#include "core/learners/trees/split_search.h"

#include "core/base/parallel.h"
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
};

/// Searches eight columns. One lives in each thread, since small nodes cannot afford to allocate or clear.
class GroupSearch {
public:
    void run(const CodedTable& table, std::size_t group, const SplitTask& task, std::span<Split> splits)
    {
        m_task = &task;
        std::array<std::size_t, CodedTable::groupWidth> offsets{};
        m_width = 0;
        for (std::size_t lane = 0; lane < offsets.size(); ++lane)
            offsets[lane] = std::exchange(m_width, m_width + binCountOf(table, group * offsets.size() + lane));
        m_counts.resize(std::max(m_counts.size(), m_width * task.runs.size()));
        m_first.resize(std::max(m_first.size(), splitRowLength * task.runs.size()));
        count(table.group(group), offsets);

        for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
            const std::size_t column = group * offsets.size() + lane;
            m_column = m_counts.data() + offsets[lane];
            const std::span<std::uint8_t> bins = takeOccupied(offsets[lane], binCountOf(table, column));
            if (bins.size() > 1) {
                m_best = &splits[column];
                m_best->column = column;
                table.coding(column).numeric ? searchNumbers(bins) : searchLabels(bins);
            }
            for (std::size_t c = 0; c < task.runs.size(); ++c) {
                for (const std::uint8_t bin : bins)
                    m_column[c * m_width + bin] = 0;
            }
        }
    }

private:
    static std::size_t binCountOf(const CodedTable& table, std::size_t column)
    {
        return column < table.columnCount() ? table.coding(column).binCount() : 1;
    }

    void count(std::span<const CodedTable::Cells> cells, std::array<std::size_t, CodedTable::groupWidth> offsets)
    {
        for (std::size_t c = 0; c < m_task->runs.size(); ++c) {
            std::array<double*, CodedTable::groupWidth> counts{};
            for (std::size_t lane = 0; lane < counts.size(); ++lane)
                counts[lane] = m_counts.data() + c * m_width + offsets[lane];
            const std::span<const WeightedPlace> rows = m_task->runs[c].rows;
            for (const auto [place, weight] : rows) {
                for (std::size_t lane = 0; lane < counts.size(); ++lane)
                    counts[lane][cells[place][lane]] += weight;
            }
            // From the bins or from the rows, whichever are fewer.
            if (m_width < rows.size() * counts.size()) {
                std::transform(m_occupied.begin(), m_occupied.begin() + static_cast<std::ptrdiff_t>(m_width), counts[0],
                               m_occupied.begin(), [](bool marked, double count) { return marked | (count > 0); });
                continue;
            }
            for (const WeightedPlace row : rows) {
                for (std::size_t lane = 0; lane < counts.size(); ++lane)
                    m_occupied[offsets[lane] + cells[row.place][lane]] = true;
            }
        }
    }

    /// The bins that hold rows, rising; their marks are cleared.
    std::span<std::uint8_t> takeOccupied(std::size_t offset, std::size_t binCount)
    {
        std::size_t found = 0;
        for (std::size_t bin = 0; bin < binCount; ++bin) {
            m_bins[found] = static_cast<std::uint8_t>(bin);
            found += std::exchange(m_occupied[offset + bin], false) ? 1 : 0;
        }
        return std::span(m_bins).first(found);
    }

    /// Scores each bin alone against the rest, or, if `running`, each start of the list against its end.
    void score(BinList bins, bool running)
    {
        for (std::size_t c = 0; c < m_task->runs.size(); ++c) {
            const double* counts = m_column + c * m_width;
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
        scoreSplits(m_first.data(), m_task->classTotals, bins.size(), m_firstWeights.data(), m_bits.data());
    }

    /// Keeps the best of the first `count` scored splits if it beats the column's best so far.
    void keepBest(BinList bins, bool running, std::size_t count, double leastSide, double costBits)
    {
        const auto low = static_cast<float>(leastSide * (1 - 1e-6));
        const auto high = static_cast<float>(m_task->weight * (1 + 1e-7) - low);
        std::size_t best = count;
        float leastBits = std::numeric_limits<float>::infinity();
        for (std::size_t index = 0; index < count; ++index) {
            if (m_bits[index] < leastBits && m_firstWeights[index] >= low && m_firstWeights[index] <= high) {
                leastBits = m_bits[index];
                best = index;
            }
        }
        // The margin is above the rounding error of single precision.
        const double gain = m_task->bits - leastBits - costBits;
        if (best == count || gain <= m_best->gain + 2e-6 * m_task->weight)
            return;
        *m_best = {m_best->column, gain, m_firstWeights[best], {}, {}};
        for (std::size_t index = 0; index < bins.size(); ++index)
            (index == best || (running && index < best) ? m_best->firstBins : m_best->secondBins)[bins[index]] = true;
    }

    void searchNumbers(std::span<std::uint8_t> bins)
    {
        const bool anyMissing = bins.front() == CodedTable::missingBin;
        const std::size_t count = bins.size() - 1;
        const double costBits = std::log2(static_cast<double>(anyMissing ? 2 * count - 1 : count));
        if (anyMissing)
            std::ranges::rotate(bins, bins.begin() + 1);
        score(bins, true);
        keepBest(bins, true, count, m_task->leastNumberSide, costBits);
        if (anyMissing) {
            std::ranges::rotate(bins, bins.end() - 1);
            score(bins, true);
            keepBest(bins, true, count, m_task->leastNumberSide, costBits);
        }
    }

    void searchLabels(std::span<std::uint8_t> bins)
    {
        const auto labels = static_cast<double>(bins.size());
        score(bins, false);
        keepBest(bins, false, bins.size(), m_task->leastLabelSide, std::log2(labels - 1));
        if (bins.size() < 4)
            return;
        // In order of the heaviest class's share, the best subset for two classes is a start of the list
        // (Breiman and others, 1984). It is one of 2^(labels - 1), and pays for that.
        std::array<float, CodedTable::maxBins> shares; // NOLINT(*-member-init): set before it is read
        for (std::size_t index = 0; index < bins.size(); ++index)
            shares[bins[index]] = m_first[m_task->heaviestRun * splitRowLength + index] / m_firstWeights[index];
        std::ranges::sort(bins, {}, [&](std::uint8_t bin) { return std::pair(shares[bin], bin); });
        score(bins, true);
        keepBest(bins, true, bins.size() - 1, m_task->leastLabelSide, labels - 1);
    }

    const SplitTask* m_task = nullptr;
    Split* m_best = nullptr;
    /// A row of `m_width` bins for each class. All zero between searches.
    std::vector<double> m_counts;
    std::size_t m_width = 0;
    double* m_column = nullptr;
    std::array<bool, CodedTable::maxBins * CodedTable::groupWidth> m_occupied{};
    std::array<std::uint8_t, CodedTable::maxBins> m_bins{};
    std::vector<float> m_first;
    std::array<float, splitRowLength> m_firstWeights{};
    std::array<float, splitRowLength> m_bits{};
};

SplitTask makeSplitTask(std::span<const ClassRun> runs, const SplitRules& rules, std::size_t classCount)
{
    std::vector<double> totals(runs.size());
    std::ranges::transform(runs, totals.begin(), &ClassRun::weight);
    const double weight = std::accumulate(totals.begin(), totals.end(), 0.0);
    // C4.5 asks more of a threshold at a large node, which keeps it from peeling off a few rows at a time.
    const double numberSide = std::min(25.0, 0.1 * weight / static_cast<double>(classCount));
    return {runs,
            {totals.begin(), totals.end()},
            argMax(totals),
            weight,
            weight * entropy(totals),
            rules.leafWeight,
            std::max(rules.leafWeight, numberSide)};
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

} // namespace

std::optional<Split> findSplit(const CodedTable& table, std::span<const ClassRun> runs, const SplitRules& rules,
                               const RunContext& context)
{
    constexpr std::size_t cellsWorthATask = 4096;
    const SplitTask task = makeSplitTask(runs, rules, table.classCount());
    std::size_t rows = 1;
    for (const ClassRun& run : runs)
        rows += run.rows.size();

    std::vector<Split> splits(table.columnCount());
    const std::size_t groupsInTask = blockCount(cellsWorthATask, rows * CodedTable::groupWidth);
    parallelBlocks(table.groupCount(), groupsInTask, [&](std::size_t begin, std::size_t end) {
        context.throwIfStopped();
        thread_local GroupSearch search;
        for (std::size_t group = begin; group < end; ++group)
            search.run(table, group, task, splits);
    });
    return chooseSplit(splits, task.weight, rules.criterion);
}

} // namespace thymus
