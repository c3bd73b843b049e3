#include "core/data/folds.h"

#include "core/data/row_ties.h"
#include "core/data/tied_folds.h"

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
std::vector<LabelledRow> stratifiedOrder(std::span<const Code> labels, std::uint64_t seed)
{
    std::vector<LabelledRow> order;
    order.reserve(labels.size());
    for (RowIndex row = 0; row < labels.size(); ++row) {
        if (labels[row] != missingCode)
            order.push_back({row, labels[row]});
    }
    JavaRandom random(seed);
    for (auto count = static_cast<std::uint32_t>(order.size()); count > 1; --count)
        std::swap(order[count - 1], order[random.below(count)]);
    for (std::size_t gathered = 0; gathered < order.size();) {
        const Code label = order[gathered].label;
        for (std::size_t place = gathered; place < order.size(); ++place) {
            // Any other row swaps with itself, since the processor cannot guess a branch on the class.
            const auto belongs = static_cast<std::size_t>(order[place].label == label);
            std::swap(order[place - belongs * (place - gathered)], order[place]);
            gathered += belongs;
        }
    }
    return order;
}

/// Fold f tests the labelled rows of part f, and trains on the rows of all other parts.
std::vector<Fold> foldsOfParts(const DataView& view, std::vector<int> partOfRow)
{
    const int count = partOfRow.empty() ? 0 : std::ranges::max(partOfRow) + 1;
    const auto parts = std::make_shared<const std::vector<int>>(std::move(partOfRow));
    std::vector<Fold> folds(count);
    for (RowIndex row = 0; row < parts->size(); ++row) {
        if ((*parts)[row] != inNoPart && view.labels()[row] != missingCode)
            folds[(*parts)[row]].testRows.push_back(row);
    }
    for (int fold = 0; fold < count; ++fold) {
        folds[fold].trainingRows = [parts, fold] {
            std::vector<RowIndex> rows(parts->size());
            std::size_t count = 0;
            for (RowIndex row = 0; row < rows.size(); ++row) {
                rows[count] = row;
                count += (*parts)[row] != fold ? 1 : 0;
            }
            rows.resize(count);
            return rows;
        };
    }
    return folds;
}

bool hasTimeOrder(const DataView& rows)
{
    return rows.ties() != nullptr && !rows.ties()->times.empty();
}

bool hasGroups(const DataView& rows)
{
    return rows.ties() != nullptr && !rows.ties()->groups.empty();
}

std::vector<Fold> foldsOfGroups(const DataView& rows, const std::vector<double>& shares, std::uint64_t seed)
{
    std::vector<Fold> folds = foldsOfParts(rows, partsOfGroups(rows, shares, seed));
    return folds.size() > 1 ? folds : std::vector<Fold>();
}

} // namespace

std::vector<Fold> crossValidationFolds(const DataView& rows, int count, std::uint64_t seed)
{
    if (hasTimeOrder(rows))
        return foldsInTimeOrder(rows, std::vector(count + 1, 1.0 / (count + 1)));
    if (hasGroups(rows))
        return foldsOfGroups(rows, std::vector(count, 1.0 / count), seed);
    const std::vector<LabelledRow> order = stratifiedOrder(rows.labels(), seed);
    std::vector<int> parts(rows.rowCount(), inNoPart);
    for (std::size_t place = 0; place < order.size(); ++place)
        parts[order[place].row] = static_cast<int>(place % count);
    return foldsOfParts(rows, std::move(parts));
}

std::vector<Fold> splitFolds(const DataView& rows, double trainPercent, std::uint64_t seed)
{
    const std::vector shares{trainPercent / 100, 1 - trainPercent / 100};
    if (hasTimeOrder(rows))
        return foldsInTimeOrder(rows, shares);
    if (hasGroups(rows)) {
        const std::vector<Fold> both = foldsOfGroups(rows, shares, seed);
        return both.empty() ? both : std::vector{both.back()};
    }
    const std::vector<LabelledRow> order = stratifiedOrder(rows.labels(), seed);
    const std::size_t count = order.size();
    const auto trained = static_cast<std::size_t>(std::llround(static_cast<double>(count) * trainPercent / 100));
    const std::size_t tested = count - std::clamp<std::size_t>(trained, 1, count - 1);
    std::vector<int> parts(rows.rowCount(), inNoPart);
    // Test rows are taken at even steps along the order, so each class gives its share.
    for (std::size_t place = 0; place < count; ++place) {
        if ((place * tested + count / 2) % count + tested >= count)
            parts[order[place].row] = 0;
    }
    return foldsOfParts(rows, std::move(parts));
}

std::vector<Fold> leaveOneOutFolds(const DataView& rows)
{
    if (hasTimeOrder(rows))
        return foldsInTimeOrder(rows, {});
    if (hasGroups(rows))
        return foldsOfGroups(rows, {}, 0);
    int count = 0;
    std::vector<int> parts;
    for (const Code label : rows.labels())
        parts.push_back(label == missingCode ? inNoPart : count++);
    return foldsOfParts(rows, std::move(parts));
}

} // namespace thymus
