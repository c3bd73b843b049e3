#include "core/filters/mdl_cuts.h"

#include "core/math/information.h"

#include <algorithm>
#include <numeric>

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

/// What a cut must save, in bits, before the classes of its two sides are paid for.
double leastSaving(const ClassWeights& total)
{
    const double classes = classesPresent(total);
    // log2(3^k - 2), without overflow for many classes.
    const double choices = classes * std::log2(3.0) + std::log2(1 - 2 * std::pow(3.0, -classes));
    return std::log2(sumOfWeights(total) - 1) + choices - classes * entropy(total);
}

bool passesMdlTest(const ClassWeights& left, const ClassWeights& right, const ClassWeights& total)
{
    const auto bits = [](const ClassWeights& side) { return sumOfWeights(side) * entropy(side); };
    const auto cost = [](const ClassWeights& side) { return classesPresent(side) * entropy(side); };
    const double saving = bits(total) - bits(left) - bits(right);
    return saving > 1e-12 * sumOfWeights(total) && saving > leastSaving(total) + cost(left) + cost(right);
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
    CutSearch(const RunningWeights& running, const CutPlace& begin, const CutPlace& end)
        : m_running(running),
          m_begin(begin),
          m_end(end),
          m_left(weightsBetween(begin, end)),
          m_right(m_left),
          m_weight(sumOfWeights(m_left)),
          m_tie(1e-9 + 1e-14 * xLog2x(m_weight)),
          m_leastBits(m_weight * entropy(m_left) - std::max(0.0, leastSaving(m_left)) + 1000 * m_tie)
    {
        visit(begin, end);
    }

    /// 0 if no cut could pass the test.
    std::size_t best() const { return m_best; }

private:
    /// No cut from one place to the other has fewer bits. A side of weight N has N log N less the sum of n log n
    /// over its classes. With the convex N log N replaced by a tangent, each class's share is concave in its own
    /// n, and so is least at one of the two places.
    double lowerBound(const CutPlace& from, const CutPlace& to) const
    {
        double middle = 0;
        for (std::size_t c = 0; c < m_left.size(); ++c)
            middle += std::midpoint(from.before[c], to.before[c]) - m_begin.before[c];
        const double leftSlope = std::log2(middle);
        const double rightSlope = std::log2(m_weight - middle);
        double bits = 0;
        for (std::size_t c = 0; c < m_left.size(); ++c) {
            const auto shareAt = [&](const CutPlace& cut) {
                const double left = cut.before[c] - m_begin.before[c];
                const double right = m_end.before[c] - cut.before[c];
                return left * leftSlope + right * rightSlope - xLog2x(left) - xLog2x(right);
            };
            bits += std::min(shareAt(from), shareAt(to));
        }
        // Where weights differ so much that a side rounds to nothing, there is no bound.
        return std::isfinite(bits) ? bits : 0;
    }

    void visit(const CutPlace& from, const CutPlace& to)
    {
        const SortedRows& sorted = m_running.sorted();
        if (sorted.value(from.place) == sorted.value(std::min(to.place, m_end.place - 1)))
            return;
        const std::size_t firstBlock = from.place / m_running.blockRows();
        const std::size_t lastBlock = (to.place - 1) / m_running.blockRows();
        if (firstBlock == lastBlock) {
            scan(from, to);
            return;
        }
        const std::size_t block = (firstBlock + lastBlock + 1) / 2;
        const std::array<CutPlace, 3> places{{from, {block * m_running.blockRows(), m_running.beforeBlock(block)}, to}};
        const std::array bounds{lowerBound(places[0], places[1]), lowerBound(places[1], places[2])};
        const std::size_t likelier = bounds[1] < bounds[0] ? 1 : 0;
        for (const std::size_t half : {likelier, 1 - likelier}) {
            if (bounds[half] <= m_leastBits + 1000 * m_tie)
                visit(places[half], places[half + 1]);
        }
    }

    void scan(const CutPlace& from, const CutPlace& to)
    {
        double classBits = 0;
        for (std::size_t c = 0; c < m_left.size(); ++c) {
            m_left[c] = from.before[c] - m_begin.before[c];
            m_right[c] = m_end.before[c] - from.before[c];
            classBits += xLog2x(m_left[c]) + xLog2x(m_right[c]);
        }
        double moved = sumOfWeights(m_left);
        const SortedRows& sorted = m_running.sorted();
        for (std::size_t next = from.place + 1; next <= std::min(to.place, m_end.place - 1); ++next) {
            // Moving a row to the left changes only its own class's share of the entropy.
            const Code label = m_running.label(next - 1);
            const double weight = m_running.weight(next - 1);
            const double before = xLog2x(m_left[label]) + xLog2x(m_right[label]);
            classBits += xLog2x(m_left[label] += weight) + xLog2x(m_right[label] -= weight) - before;
            moved += weight;
            const double bits = xLog2x(moved) + xLog2x(m_weight - moved) - classBits;
            if (bits < m_leastBits + (next < m_best ? m_tie : -m_tie) && sorted.value(next - 1) < sorted.value(next)) {
                m_leastBits = bits;
                m_best = next;
            }
        }
    }

    const RunningWeights& m_running;
    CutPlace m_begin;
    CutPlace m_end;
    ClassWeights m_left;
    ClassWeights m_right;
    double m_weight;
    /// Differences in bits below this are rounding.
    double m_tie;
    double m_leastBits;
    std::size_t m_best = 0;
};

} // namespace

std::vector<std::size_t> mdlCutPlaces(const DataView& rows, const SortedRows& sorted)
{
    const RunningWeights running(rows, sorted);
    std::vector<std::size_t> cuts;
    // The ends of the stretches that are still to be tried, the leftmost last.
    std::vector<std::size_t> ends{sorted.size()};
    for (std::size_t first = 0; first < sorted.size();) {
        const std::array weights{running.before(first), running.before(ends.back())};
        const CutPlace begin{first, weights[0]};
        const CutPlace end{ends.back(), weights[1]};
        const std::size_t best = CutSearch(running, begin, end).best();
        const ClassWeights beforeCut = running.before(best);
        const CutPlace cut{best, beforeCut};
        if (best > 0 &&
            passesMdlTest(weightsBetween(begin, cut), weightsBetween(cut, end), weightsBetween(begin, end))) {
            ends.push_back(best);
            continue;
        }
        first = end.place;
        ends.pop_back();
        if (first < sorted.size())
            cuts.push_back(first);
    }
    return cuts;
}

} // namespace thymus
