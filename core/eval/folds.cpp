#include "core/eval/folds.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <bit>

namespace thymus {
namespace {

/// The generator that the specification of java.util.Random lays down, on which WEKA's folds depend.
class JavaRandom {
public:
    explicit JavaRandom(std::uint64_t seed) : m_state((seed ^ multiplier) & mask) {}

    std::uint32_t below(std::uint32_t bound)
    {
        for (;;) {
            m_state = (m_state * multiplier + 11) & mask;
            const auto bits = static_cast<std::uint32_t>(m_state >> 17);
            if (std::has_single_bit(bound))
                return static_cast<std::uint32_t>((std::uint64_t{bound} * bits) >> 31);
            if (bits - bits % bound + bound <= 1U << 31)
                return bits % bound;
        }
    }

private:
    static constexpr std::uint64_t multiplier = 0x5DEECE66D;
    static constexpr std::uint64_t mask = (std::uint64_t{1} << 48) - 1;
    std::uint64_t m_state;
};

struct LabelledRow {
    RowIndex row;
    Code label;
};

/// Shuffled, then gathered class by class. The exact swaps decide the folds.
std::vector<LabelledRow> stratifiedOrder(std::vector<LabelledRow> order, std::uint64_t seed)
{
    JavaRandom random(seed);
    for (auto count = static_cast<std::uint32_t>(order.size()); count > 1; --count)
        std::swap(order[count - 1], order[random.below(count)]);
    for (std::size_t gathered = 0; gathered < order.size();) {
        const Code label = order[gathered].label;
        for (std::size_t place = gathered; place < order.size(); ++place) {
            if (order[place].label == label)
                std::swap(order[gathered++], order[place]);
        }
    }
    return order;
}

} // namespace

std::vector<Fold> makeFolds(std::span<const Code> labels, const EvaluationPlan& plan)
{
    std::vector<LabelledRow> rows;
    rows.reserve(labels.size());
    for (RowIndex row = 0; row < labels.size(); ++row) {
        if (labels[row] != missingCode)
            rows.push_back({row, labels[row]});
    }

    std::vector<Fold> folds;
    if (plan.method == EvaluationPlan::Method::LeaveOneOut) {
        if (rows.size() > maxLeaveOneOutRows)
            throw Error(
                phrase("Leave-one-out takes at most %1 rows. Use 10-fold cross-validation.", maxLeaveOneOutRows));
        for (const LabelledRow& row : rows)
            folds.push_back({0, static_cast<int>(folds.size()), {row.row}});
        return folds;
    }

    const bool split = plan.method == EvaluationPlan::Method::Split;
    const int perRepeat = split ? 1 : plan.folds;
    const std::size_t count = rows.size();
    const auto trainCount =
        static_cast<std::size_t>(std::llround(static_cast<double>(count) * plan.trainPercent / 100));
    const std::size_t testCount = count - std::clamp<std::size_t>(trainCount, 1, count - 1);
    for (int repeat = 0; repeat < plan.repeats; ++repeat) {
        const std::vector<LabelledRow> order = stratifiedOrder(rows, plan.seed + repeat);
        std::vector<int> foldOf(labels.size(), -1);
        for (std::size_t place = 0; place < count; ++place) {
            // A split takes its test rows at even steps along the order, so each class gives its share.
            if (!split || (place * testCount + count / 2) % count + testCount >= count)
                foldOf[order[place].row] = static_cast<int>(place % perRepeat);
        }
        const std::size_t first = folds.size();
        for (int number = 0; number < perRepeat; ++number)
            folds.push_back({repeat, number, {}});
        for (RowIndex row = 0; row < foldOf.size(); ++row) {
            if (foldOf[row] >= 0)
                folds[first + foldOf[row]].testRows.push_back(row);
        }
    }
    return folds;
}

std::vector<RowIndex> trainingRowsOf(const Fold& fold, std::size_t rowCount)
{
    std::vector<RowIndex> rows;
    rows.reserve(rowCount - fold.testRows.size());
    auto test = fold.testRows.begin();
    for (RowIndex row = 0; row < rowCount; ++row) {
        if (test != fold.testRows.end() && *test == row)
            ++test;
        else
            rows.push_back(row);
    }
    return rows;
}

} // namespace thymus
