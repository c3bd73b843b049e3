#include "core/binning/mdl_cuts.h"

#include "core/binning/sorted_values.h"
#include "core/math/information.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>
#include <utility>

namespace thymus {
namespace {

using ClassWeights = std::vector<double>;

double sumOfWeights(const ClassWeights& weights)
{
    return std::accumulate(weights.begin(), weights.end(), 0.0);
}

double classesPresent(const ClassWeights& weights)
{
    return static_cast<double>(std::ranges::count_if(weights, [](double weight) { return weight > 0; }));
}

/// What one of `candidates` cuts must save, in bits, before the classes of its two sides are paid for.
double leastSaving(const ClassWeights& total, double candidates)
{
    const double classes = classesPresent(total);
    // log2(3^k - 2), without overflow for many classes.
    const double choices = classes * std::log2(3.0) + std::log2(1 - 2 * std::pow(3.0, -classes));
    return std::log2(candidates) + choices - classes * entropy(total);
}

bool passesMdlTest(const ClassWeights& left, const ClassWeights& right, const ClassWeights& total, double candidates)
{
    const auto bits = [](const ClassWeights& side) { return sumOfWeights(side) * entropy(side); };
    const auto cost = [](const ClassWeights& side) { return classesPresent(side) * entropy(side); };
    const double saving = bits(total) - bits(left) - bits(right);
    return saving > 1e-12 * sumOfWeights(total) && saving > leastSaving(total, candidates) + cost(left) + cost(right);
}

/// The class weights of the sorted rows before any place, from running sums kept for every block of rows.
class RunningWeights {
public:
    RunningWeights(const DataView& rows, const SortedRows& sorted)
        : m_sorted(sorted),
          m_labels(rows.labels()),
          m_weights(rows.isWeighted() ? rows.weights().data() : nullptr),
          m_blockRows(std::max<std::size_t>(32, 4 * rows.classCount())),
          m_blocks(sorted.size() / m_blockRows + 1, rows.classCount())
    {
        for (std::size_t block = 1; block < m_blocks.rows(); ++block) {
            std::ranges::copy(m_blocks.row(block - 1), m_blocks.row(block).begin());
            add((block - 1) * m_blockRows, block * m_blockRows, m_blocks.row(block));
        }
    }

    const SortedRows& sorted() const { return m_sorted; }
    Code label(std::size_t place) const { return m_labels[m_sorted.row(place)]; }
    double weight(std::size_t place) const { return m_weights != nullptr ? m_weights[m_sorted.row(place)] : 1; }

    std::size_t blockRows() const { return m_blockRows; }
    std::span<const double> beforeBlock(std::size_t block) const { return m_blocks.row(block); }

    ClassWeights before(std::size_t place) const
    {
        const std::span<const double> start = beforeBlock(place / m_blockRows);
        ClassWeights weights(start.begin(), start.end());
        add(place - place % m_blockRows, place, weights);
        return weights;
    }

private:
    void add(std::size_t begin, std::size_t end, std::span<double> weights) const
    {
        for (std::size_t place = begin; place < end; ++place)
            weights[label(place)] += weight(place);
    }

    const SortedRows& m_sorted;
    std::span<const Code> m_labels;
    const double* m_weights;
    std::size_t m_blockRows;
    Matrix m_blocks;
};

/// A place among the sorted rows, with the class weights before it.
struct CutPlace {
    std::size_t place;
    std::span<const double> before;
};

ClassWeights weightsBetween(const CutPlace& begin, const CutPlace& end)
{
    ClassWeights weights(end.before.size());
    std::ranges::transform(end.before, begin.before, weights.begin(), std::minus());
    return weights;
}

/// Finds the first cut of least entropy between two places by branch and bound, so most rows are never visited.
class CutSearch {
public:
    CutSearch(const RunningWeights& running, const CutPlace& begin, const CutPlace& end, double candidates)
        : m_running(running),
          m_begin(begin),
          m_end(end),
          m_total(weightsBetween(begin, end)),
          m_sides(m_total.size()),
          m_weight(sumOfWeights(m_total)),
          m_tie(1e-9 + 1e-14 * m_bits(m_weight)),
          m_leastBits(m_weight * entropy(m_total) - std::max(0.0, leastSaving(m_total, candidates)) + 1000 * m_tie)
    {
        visit(begin, end);
    }

    /// 0 if no cut could pass the test.
    std::size_t best() const { return m_best; }

private:
    struct Tangent {
        double slope;
        double intercept;
    };

    /// Of one class.
    struct Sides {
        double left = 0;
        double right = 0;
        double bits = 0;
    };

    /// For each half, bits that no cut in it goes below. A side of weight N has N log N less the sum of n log n
    /// over its classes. With the convex N log N replaced by a tangent, each class's share is concave in its own
    /// n, and so is least at one end of the half.
    std::array<double, 2> lowerBounds(const std::array<CutPlace, 3>& places) const
    {
        std::array<double, 3> lefts{};
        for (std::size_t c = 0; c < m_total.size(); ++c) {
            for (std::size_t end = 0; end < 3; ++end)
                lefts[end] += places[end].before[c] - m_begin.before[c];
        }
        // Any tangent will do. A whole number's logarithm comes from the table.
        const auto tangentNear = [this](double weight) {
            const double point = weight > 8 && weight < 1e9 ? static_cast<int>(weight) : weight;
            return Tangent{m_bits(point) / point + std::numbers::log2e, -point * std::numbers::log2e};
        };
        std::array<Tangent, 2> left{};
        std::array<Tangent, 2> right{};
        std::array<double, 2> bounds{};
        for (std::size_t half = 0; half < 2; ++half) {
            left[half] = tangentNear((lefts[half] + lefts[half + 1]) / 2);
            right[half] = tangentNear(m_weight - (lefts[half] + lefts[half + 1]) / 2);
            bounds[half] = left[half].intercept + right[half].intercept;
        }
        for (std::size_t c = 0; c < m_total.size(); ++c) {
            const auto sidesAt = [&](const CutPlace& cut) {
                const double before = cut.before[c] - m_begin.before[c];
                const double after = m_end.before[c] - cut.before[c];
                return std::array{before, after, m_bits(before) + m_bits(after)};
            };
            const std::array sides{sidesAt(places[0]), sidesAt(places[1]), sidesAt(places[2])};
            for (std::size_t half = 0; half < 2; ++half) {
                const auto share = [&](const std::array<double, 3>& at) {
                    return at[0] * left[half].slope + at[1] * right[half].slope - at[2];
                };
                bounds[half] += std::min(share(sides[half]), share(sides[half + 1]));
            }
        }
        return bounds;
    }

    void visit(const CutPlace& from, const CutPlace& to)
    {
        const std::size_t firstBlock = from.place / m_running.blockRows();
        const std::size_t lastBlock = (to.place - 1) / m_running.blockRows();
        if (firstBlock == lastBlock) {
            scan(from, to);
            return;
        }
        // A long run of one value has no cut.
        const SortedRows& sorted = m_running.sorted();
        if (lastBlock - firstBlock > 3 && sorted.value(from.place) == sorted.value(std::min(to.place, m_end.place - 1)))
            return;
        const std::size_t block = (firstBlock + lastBlock + 1) / 2;
        const std::array<CutPlace, 3> places{{from, {block * m_running.blockRows(), m_running.beforeBlock(block)}, to}};
        const std::array<double, 2> bounds = lowerBounds(places);
        const std::size_t likelier = bounds[1] < bounds[0] ? 1 : 0;
        for (const std::size_t half : {likelier, 1 - likelier}) {
            // A bound is NaN where weights differ so much that a side rounds to nothing.
            if (!(bounds[half] > m_leastBits + 1000 * m_tie))
                visit(places[half], places[half + 1]);
        }
    }

    void scan(const CutPlace& from, const CutPlace& to)
    {
        const XLog2x bitsOf = m_bits;
        double classBits = 0;
        double moved = 0;
        for (std::size_t c = 0; c < m_total.size(); ++c) {
            Sides& sides = m_sides[c];
            sides = {from.before[c] - m_begin.before[c], m_end.before[c] - from.before[c]};
            classBits += sides.bits = bitsOf(sides.left) + bitsOf(sides.right);
            moved += sides.left;
        }
        const SortedRows& sorted = m_running.sorted();
        for (std::size_t next = from.place + 1, last = std::min(to.place, m_end.place - 1); next <= last; ++next) {
            // Moving a row to the left changes only its own class's share of the entropy.
            Sides& sides = m_sides[m_running.label(next - 1)];
            const double weight = m_running.weight(next - 1);
            const double own = bitsOf(sides.left += weight) + bitsOf(sides.right -= weight);
            classBits += own - std::exchange(sides.bits, own);
            moved += weight;
            const double bits = bitsOf(moved) + bitsOf(m_weight - moved) - classBits;
            if (bits >= m_leastBits + m_tie) [[likely]]
                continue;
            if ((next < m_best || bits < m_leastBits - m_tie) && sorted.value(next - 1) < sorted.value(next)) {
                m_leastBits = bits;
                m_best = next;
            }
        }
    }

    XLog2x m_bits;
    const RunningWeights& m_running;
    CutPlace m_begin;
    CutPlace m_end;
    ClassWeights m_total;
    std::vector<Sides> m_sides;
    double m_weight;
    /// Differences in bits below this are rounding.
    double m_tie;
    double m_leastBits;
    std::size_t m_best = 0;
};

} // namespace

std::vector<double> mdlCuts(const DataView& rows, const SortedRows& sorted, bool byValues)
{
    const RunningWeights running(rows, sorted);
    std::vector<RowIndex> valueRanks(byValues ? sorted.size() : 0);
    for (std::size_t place = 1; place < valueRanks.size(); ++place)
        valueRanks[place] = valueRanks[place - 1] + (sorted.value(place - 1) < sorted.value(place) ? 1 : 0);
    std::vector<double> cuts;
    // The ends of the stretches that are still to be tried, the leftmost last.
    std::vector<std::size_t> ends{sorted.size()};
    for (std::size_t first = 0; first < sorted.size();) {
        const std::array weights{running.before(first), running.before(ends.back())};
        const CutPlace begin{first, weights[0]};
        const CutPlace end{ends.back(), weights[1]};
        const ClassWeights total = weightsBetween(begin, end);
        const double candidates = byValues ? valueRanks[end.place - 1] - valueRanks[first] : sumOfWeights(total) - 1;
        const std::size_t best = CutSearch(running, begin, end, candidates).best();
        const ClassWeights beforeCut = running.before(best);
        const CutPlace cut{best, beforeCut};
        if (best > 0 && passesMdlTest(weightsBetween(begin, cut), weightsBetween(cut, end), total, candidates)) {
            ends.push_back(best);
            continue;
        }
        first = end.place;
        ends.pop_back();
        if (first < sorted.size())
            cuts.push_back(cutBetween(sorted.value(first - 1), sorted.value(first)));
    }
    return cuts;
}

} // namespace thymus
